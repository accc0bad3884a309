package dev.holdfast.faults.measure;

import static dev.holdfast.testkit.Rest.json;

import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Rest;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** New work in bulk: batches of acquires whose holds are left to expire. */
public final class Flood {
    private static final int BATCH = 500;
    private static final int DIFFERENT_BATCHES = 100;

    /**
     * Counts of calls.
     *
     * @param lastFailure what the last of the failed calls was told
     */
    public record Result(long sent, long served, long refused, Duration time, String lastFailure) {
        /** Those answered with neither a decision nor 429, or not at all. */
        public long failed() {
            return sent - served - refused;
        }

        public long perSecond(long count) {
            return count * 1_000 / time.toMillis();
        }
    }

    private final List<Rest> nodes;
    private final List<String> bodies;
    private final LongAdder served = new LongAdder();
    private final LongAdder refused = new LongAdder();
    private final AtomicReference<String> lastFailure = new AtomicReference<>("");

    public Flood(List<Rest> nodes) {
        this.nodes = nodes;
        bodies = IntStream.range(0, DIFFERENT_BATCHES).mapToObj(Flood::body).toList();
    }

    private static String body(int batch) {
        return json(
                        "calls",
                        IntStream.range(0, BATCH)
                                .mapToObj(i ->
                                        json("call", "acquire", "lock", "flood/" + batch + "/" + i, "ttlMs", 1_000))
                                .toList())
                .toJsonText();
    }

    /** Sends at the given rate, whatever the answers, unless that many requests are unanswered. */
    public Result run(long callsPerSecond, int mostInFlight, Duration time) throws InterruptedException {
        ExecutorService senders = Executors.newCachedThreadPool();
        Semaphore room = new Semaphore(mostInFlight);
        long start = System.nanoTime();
        int batches = 0;
        try {
            for (; System.nanoTime() - start < time.toNanos(); batches++) {
                TimeUnit.NANOSECONDS.sleep(start + (long) (1e9 * batches * BATCH / callsPerSecond) - System.nanoTime());
                room.acquire();
                Rest node = nodes.get(batches % nodes.size());
                String body = bodies.get(batches % bodies.size());
                senders.execute(() -> send(node, body, room));
            }
            Duration sending = Duration.ofNanos(System.nanoTime() - start);
            room.acquire(mostInFlight);
            return new Result(
                    (long) batches * BATCH,
                    served.sumThenReset(),
                    refused.sumThenReset(),
                    sending,
                    lastFailure.getAndSet(""));
        } finally {
            senders.shutdownNow();
        }
    }

    private void send(Rest node, String body, Semaphore room) {
        try {
            Reply reply = node.send("POST", "batch", body);
            if (reply.status() == 429) {
                refused.add(reply.header("Retry-After").isEmpty() ? 0 : BATCH);
            } else if (reply.status() == 200) {
                served.add(count(reply, 200) + count(reply, 409));
                refused.add(count(reply, 429));
            }
            int failure = reply.text().indexOf("\"status\":5");
            if (failure >= 0) {
                lastFailure.set(reply.text()
                        .substring(failure, Math.min(failure + 200, reply.text().length())));
            }
        } catch (UncheckedIOException unanswered) {
            lastFailure.set(unanswered.toString());
        } finally {
            room.release();
        }
    }

    /** Without parsing, which would take the cores that the service needs. */
    private static int count(Reply reply, int status) {
        String field = "\"status\":" + status;
        int count = 0;
        for (int at = reply.text().indexOf(field); at >= 0; at = reply.text().indexOf(field, at + 1)) {
            count++;
        }
        return count;
    }
}
