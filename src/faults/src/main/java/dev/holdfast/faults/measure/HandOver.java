package dev.holdfast.faults.measure;

import static dev.holdfast.testkit.Patience.eventually;

import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Rest;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** Passes a lock to and fro between callers on two nodes. Nothing but a release can move it in the time allowed. */
public final class HandOver {
    private static final long TTL_MS = 600_000;
    private static final long WAIT_MS = 30_000;

    private record Arrival(Reply reply, long time) {}

    private final String lock = "hand-over/" + UUID.randomUUID();
    private Rest holder;
    private Rest waiter;
    private String token;

    public HandOver(Rest first, Rest second) {
        holder = first;
        waiter = second;
        token = first.post("acquire", "lock", lock, "ttlMs", TTL_MS).expect(200).token();
    }

    public Duration once() {
        return once(() -> {});
    }

    /** Returns the time from sending the release until the waiter has its grant. */
    public Duration once(Runnable whileWaiting) {
        CompletableFuture<Arrival> grant = waiter.postAsync("acquire", "lock", lock, "ttlMs", TTL_MS, "waitMs", WAIT_MS)
                .thenApply(reply -> new Arrival(reply, System.nanoTime()));
        eventually()
                .pollDelay(Duration.ofMillis(10))
                .until(() -> !waiter.get("lock", "name", lock).objects("queue").isEmpty());
        whileWaiting.run();
        long released = System.nanoTime();
        holder.post("release", "token", token).expect(200);
        token = grant.join().reply().expect(200).token();
        Rest previous = holder;
        holder = waiter;
        waiter = previous;
        return Duration.ofNanos(grant.join().time() - released);
    }
}
