package dev.holdfast.server.service;

import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.ProblemException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** All of this node's event streams: how many a client may have, their heartbeats, and their end. */
final class Subscribers {
    private static final int MAX_PER_CLIENT = 1_000;
    private static final long HEARTBEAT_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final Map<Subscriber, Runnable> onEnd = new HashMap<>();
    private final Map<String, Integer> perClient = new HashMap<>();
    private long lastHeartbeatNanos = System.nanoTime();

    /** Adds a stream, with what to do once it is let in and, never before that, once it has ended. */
    synchronized void add(Subscriber subscriber, Runnable admitted, Runnable ended) {
        if (perClient.getOrDefault(subscriber.caller().clientId(), 0) >= MAX_PER_CLIENT) {
            throw new ProblemException(
                    ErrorCode.OVERLOADED, "This client has " + MAX_PER_CLIENT + " event streams on this node");
        }
        perClient.merge(subscriber.caller().clientId(), 1, Integer::sum);
        admitted.run();
        onEnd.put(subscriber, ended);
    }

    synchronized int size() {
        return onEnd.size();
    }

    /** Writing is the only way to find out that the far end has gone, and it shows the far end that we have not. */
    synchronized void tick() {
        boolean beat = System.nanoTime() - lastHeartbeatNanos >= HEARTBEAT_NANOS;
        if (beat) {
            lastHeartbeatNanos = System.nanoTime();
        }
        onEnd.entrySet().removeIf(entry -> {
            Subscriber subscriber = entry.getKey();
            if (subscriber.isOpen() && !subscriber.caller().hasExpired()) {
                if (beat) {
                    subscriber.comment("alive");
                }
                return false;
            }
            subscriber.close();
            entry.getValue().run();
            perClient.computeIfPresent(subscriber.caller().clientId(), (id, count) -> count == 1 ? null : count - 1);
            return true;
        });
    }

    synchronized void closeAll() {
        onEnd.keySet().forEach(Subscriber::close);
    }
}
