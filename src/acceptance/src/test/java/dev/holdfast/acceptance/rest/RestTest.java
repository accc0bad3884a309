package dev.holdfast.acceptance.rest;

import dev.holdfast.acceptance.ServiceTest;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.testkit.Sql;
import dev.holdfast.testkit.TcpProxy;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Each test has a fresh lock name and a few callers, and runs beside the others. */
@Execution(ExecutionMode.CONCURRENT)
abstract class RestTest extends ServiceTest {
    /** The shortest lease, for a sequencer that the test only lets expire. */
    static final long SHORT_MS = 1_000;
    /** Time for a few calls on a busy machine. */
    static final long ROOMY_MS = 4_000;

    static final long LONG_MS = 120_000;

    final String lock = uniqueName();
    final Caller alice = caller("alice");
    final Caller bob = caller("bob");
    final Caller carol = caller("carol");
    final Caller admin = caller("admin", "holdfast-admin");

    static Caller caller(String client, String... roles) {
        return new Caller(client, as(client, roles));
    }

    static Caller through(TcpProxy proxy, Caller caller) {
        return new Caller(caller.id(), caller.rest().at(proxy.url()));
    }

    static Sql sql() {
        return new Sql(service().database());
    }

    /** Waits without calling the service. The database runs on this machine, so its clock is ours. */
    static void awaitPast(Instant time) {
        eventually().until(() -> Instant.now().isAfter(time.plusMillis(1)));
    }

    /** The header (0) or the claims (1) of a JWT. */
    static JsonObject jwtPart(String token, int part) {
        return JsonObject.parse(Base64.getUrlDecoder().decode(token.split("\\.", 3)[part]));
    }

    /** Runs the work on that many threads at once, giving each its number. */
    static void inParallel(int threads, IntConsumer work) throws InterruptedException, ExecutionException {
        List<Callable<Object>> tasks = IntStream.range(0, threads)
                .mapToObj(number -> Executors.callable(() -> work.accept(number)))
                .toList();
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            for (Future<Object> task : pool.invokeAll(tasks)) {
                task.get();
            }
        } finally {
            pool.shutdownNow();
        }
    }
}
