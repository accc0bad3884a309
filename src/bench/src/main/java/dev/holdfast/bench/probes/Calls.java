package dev.holdfast.bench.probes;

import dev.holdfast.launcher.Child;
import dev.holdfast.protocol.Call;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.JsonValue;
import dev.holdfast.protocol.Limits;
import dev.holdfast.protocol.LockPage;
import dev.holdfast.protocol.Mode;
import dev.holdfast.protocol.Terms;
import dev.holdfast.workloads.HttpConnection;
import dev.holdfast.workloads.LoadException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** REST calls that set the scene for a probe. Names must need no escaping in a query. */
final class Calls {
    private static final Duration LINE_TIMEOUT = Duration.ofMinutes(3);

    /** A shared lease that needs no renewal while a probe runs. */
    record Lease(HttpConnection http, String id) implements AutoCloseable {
        Terms terms(@Nullable String owner) {
            return new Terms(null, id, null, owner, null, Mode.EXCLUSIVE, 0);
        }

        @Override
        public void close() throws IOException {
            http.call("DELETE", "leases/" + id).expect(204);
        }
    }

    private Calls() {}

    static Terms terms(Duration ttl, Mode mode) {
        return new Terms(ttl.toMillis(), null, null, null, null, mode, 0);
    }

    static JsonObject openLease(HttpConnection http, Duration ttl) throws IOException {
        return http.post("leases", out -> out.put("ttlMs", ttl.toMillis()))
                .expect(201)
                .json();
    }

    static Lease lease(HttpConnection http) throws IOException {
        return new Lease(http, openLease(http, Duration.ofMinutes(30)).string("lease"));
    }

    /** Returns the token. */
    static String acquire(HttpConnection http, String name, Terms terms) throws IOException {
        return http.succeed(new Call.Acquire(name, terms, 0)).string("token");
    }

    /** The token's client, as {@code validate} wants it. */
    static String holderOf(HttpConnection http, String name) throws IOException {
        JsonObject lock = http.call("GET", "lock?name=" + name).expect(200).json();
        return lock.objects("holders").get(0).string("clientId");
    }

    /** Sends this many calls in as few batches as will do, and returns the results. */
    static List<JsonObject> batch(HttpConnection http, int count, IntFunction<Call> call) throws IOException {
        List<JsonObject> results = new ArrayList<>();
        while (results.size() < count) {
            List<JsonValue> calls = IntStream.range(
                            results.size(), Math.min(count, results.size() + Limits.CALLS_PER_BATCH))
                    .mapToObj(i -> call.apply(i).inBatch())
                    .toList();
            results.addAll(http.post("batch", out -> out.put("calls", calls))
                    .expect(200)
                    .json()
                    .objects("results"));
        }
        return results;
    }

    static List<JsonObject> batch(HttpConnection http, int count, IntFunction<Call> call, int expected)
            throws IOException {
        List<JsonObject> results = batch(http, count, call);
        for (JsonObject result : results) {
            if (result.number("status") != expected) {
                throw new LoadException("Expected " + expected + " in a batch but got " + result.number("status") + " "
                        + result.optionalString("detail"));
            }
        }
        return results;
    }

    /** Waits until the first 1,000 locks with this prefix have this many in line between them. */
    static void awaitWaiters(HttpConnection http, String prefix, int count) {
        if (!Child.await(LINE_TIMEOUT, () -> waiters(http, prefix) >= count)) {
            throw new LoadException("Only " + waiters(http, prefix) + " of " + count + " callers got into line");
        }
    }

    private static long waiters(HttpConnection http, String prefix) {
        try {
            JsonObject page = http.call("GET", "locks?limit=" + Limits.MAX_PAGE + "&prefix=" + prefix)
                    .expect(200)
                    .json();
            return LockPage.read(page).locks().stream()
                    .mapToLong(LockPage.Summary::queueLength)
                    .sum();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
