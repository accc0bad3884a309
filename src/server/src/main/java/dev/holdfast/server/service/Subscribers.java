package dev.holdfast.server.service;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** All of this node's event streams: their heartbeats, and their end. */
final class Subscribers {
    private static final long HEARTBEAT_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final Map<Subscriber, Runnable> onEnd = new HashMap<>();
    private final OpenRequests requests;
    private long lastHeartbeatNanos = System.nanoTime();

    Subscribers(OpenRequests requests) {
        this.requests = requests;
    }

    /** Adds a stream, with what to do once it is let in and, never before that, once it has ended. */
    synchronized void add(Subscriber subscriber, Runnable admitted, Runnable ended) {
        requests.enter(OpenRequests.Kind.STREAM, subscriber.caller().clientId());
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
            requests.leave(OpenRequests.Kind.STREAM, subscriber.caller().clientId());
            return true;
        });
    }

    synchronized void closeAll() {
        onEnd.keySet().forEach(Subscriber::close);
    }
}
