package dev.holdfast.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.JsonValue;
import dev.holdfast.protocol.LeaseInfo;
import dev.holdfast.protocol.Mode;
import dev.holdfast.protocol.SequencerInfo;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A stand-in that says what a test tells it to, for orders of messages that a real server produces only by chance. */
final class ScriptedService implements AutoCloseable {
    static final long LEASE_MS = 3_600_000;
    /** What the client takes off each promise. */
    static final long MARGIN_MS = LEASE_MS / 10;

    /** A call or a renewal that waits for the test's answer. */
    record Pending(JsonObject json, CompletableFuture<JsonValue> result) {
        void answer(int status, JsonValue body) {
            result.complete(out -> body.writeFields(out.put("status", status)));
        }

        String claimId() {
            return json.string("claimId");
        }

        /** Such as {@code revoke a#1}. */
        String summary() {
            return json.string("call") + " " + json.string(json.has("token") ? "token" : "claimId");
        }
    }

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final BlockingQueue<Pending> calls = new LinkedBlockingQueue<>();
    private final BlockingQueue<Pending> renewals = new LinkedBlockingQueue<>();
    private final BlockingQueue<String> events = new LinkedBlockingQueue<>();
    volatile long suspendedMs;
    volatile long newLeaseValidForMs = LEASE_MS;
    final LockClient client;

    /** Its client uses it first, and then the others. */
    ScriptedService(ScriptedService... others) throws IOException {
        server.createContext("/", this::handle);
        server.setExecutor(threads);
        server.start();
        client = LockClient.builder()
                .url(Stream.concat(Stream.of(this), Stream.of(others))
                        .map(ScriptedService::url)
                        .toArray(String[]::new))
                .auth(() -> "token")
                .leaseTime(Duration.ofMillis(LEASE_MS))
                .requestTimeout(Duration.ofMinutes(1))
                .wallClock(() -> System.currentTimeMillis() + suspendedMs)
                .caching(false)
                .build();
    }

    private String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** A sequencer whose token is its lock and number, such as {@code a#1}. */
    static SequencerInfo sequencer(String lock, long number, boolean held) {
        Long fence = held ? number * 100 : null;
        String state = held ? "held" : "waiting";
        return new SequencerInfo(
                lock, number, state, Mode.EXCLUSIVE, fence, null, Instant.EPOCH, 0, lock + "#" + number, false);
    }

    Pending nextCall() throws InterruptedException {
        return Objects.requireNonNull(calls.poll(30, TimeUnit.SECONDS), "The client made no call");
    }

    /** Skips the repeats of acquires that are waiting. */
    Pending nextCall(String summaryStart) throws InterruptedException {
        Pending call = nextCall();
        while (!call.summary().startsWith(summaryStart)) {
            call = nextCall();
        }
        return call;
    }

    void send(String event, String claimId, JsonValue fields) {
        JsonValue data = out -> fields.writeFields(out.put("claimId", claimId));
        events.add("event: " + event + "\ndata: " + data.toJsonText() + "\n\n");
    }

    /** Prompts a renewal and answers it. Returns once the client has applied it, and all events before. */
    void renew(LeaseInfo.Uncovered... uncovered) throws InterruptedException {
        for (int i = 0; i < 2; i++) {
            send("expiring", null, out -> {});
            nextRenewal().answer(200, lease(LEASE_MS, uncovered));
        }
    }

    Pending nextRenewal() throws InterruptedException {
        return Objects.requireNonNull(renewals.poll(30, TimeUnit.SECONDS), "The client did not renew");
    }

    static LeaseInfo lease(long validForMs, LeaseInfo.Uncovered... uncovered) {
        return new LeaseInfo("L", Instant.EPOCH, validForMs, List.of(uncovered));
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            if (path.endsWith("/events")) {
                stream(exchange);
                return;
            }
            JsonValue reply = lease(newLeaseValidForMs);
            if (path.endsWith("/batch")) {
                JsonObject batch = JsonObject.parse(exchange.getRequestBody().readAllBytes());
                List<JsonValue> results = await(batch.objects("calls"), calls);
                reply = out -> out.put("results", results);
            } else if (path.endsWith("/keep-alive")) {
                reply = await(List.of(JsonObject.parse("{}")), renewals).get(0);
            }
            byte[] body = reply.toJson();
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        } catch (InterruptedException | ExecutionException e) {
            throw new IOException("The test is over", e);
        }
    }

    private static List<JsonValue> await(List<JsonObject> asked, BlockingQueue<Pending> queue)
            throws InterruptedException, ExecutionException {
        List<Pending> pending = asked.stream()
                .map(json -> new Pending(json, new CompletableFuture<>()))
                .toList();
        queue.addAll(pending);
        List<JsonValue> results = new ArrayList<>();
        for (Pending each : pending) {
            results.add(each.result().get());
        }
        return results;
    }

    /** It never says "ready", so the client repeats a waiting acquire once a second and at no other time. */
    private void stream(HttpExchange exchange) throws IOException, InterruptedException {
        exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
        exchange.sendResponseHeaders(200, 0);
        OutputStream out = exchange.getResponseBody();
        while (true) {
            out.write(Objects.requireNonNullElse(events.poll(1, TimeUnit.SECONDS), ":\n\n")
                    .getBytes(UTF_8));
            out.flush();
        }
    }

    @Override
    public void close() {
        client.close();
        threads.shutdownNow();
        server.stop(0);
    }
}
