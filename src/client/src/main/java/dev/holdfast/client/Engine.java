package dev.holdfast.client;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What a client's parts share, and the way in to its present lease. */
final class Engine {
    /** @param cacheSize zero when caching is off */
    record Settings(
            long leaseMs,
            int cacheSize,
            long idleTime,
            @Nullable String owner,
            LongSupplier wallClockMs) {
        /** How far the wall clock is ahead of the monotonic one. It grows while the machine is suspended. */
        long wallClockLead() {
            return wallClockMs.getAsLong() * Nanos.MILLISECOND - System.nanoTime();
        }
    }

    final Guard guard = new Guard();
    final Transport transport;
    final Outbox outbox;
    final Settings settings;

    private final Map<String, Integer> releasesByOwner = new HashMap<>();
    private @Nullable Lease lease;
    private boolean closed;

    Engine(Transport transport, Settings settings) {
        this.transport = transport;
        this.settings = settings;
        this.outbox = new Outbox(guard, transport);
    }

    /** A hold from the cache, or null. */
    @Nullable
    Hold reuse(String name, LockOptions options) {
        guard.enter();
        try {
            Claim idle = lease == null ? null : lease.cache.take(name);
            return idle == null ? null : idle.reuse(options);
        } finally {
            guard.exit();
        }
    }

    /** Asks the service. A blocking caller may find itself sending the request before this returns. */
    Acquisition start(List<String> names, boolean several, LockOptions options, long wait, boolean blocking) {
        Acquisition acquisition = new Acquisition(this, names, several, options, wait, blocking);
        guard.enter();
        try {
            claim(acquisition, blocking);
        } finally {
            guard.exit();
        }
        return acquisition;
    }

    /** Makes a new claim for the acquisition, on a new lease if need be. Runs under the guard. */
    void claim(Acquisition acquisition, boolean onCallersThread) {
        if (lease != null) {
            lease.checkDeadlines();
        }
        if (closed) {
            acquisition.fail(closedFailure());
            return;
        }
        if (lease == null || lease.isOver()) {
            lease = new Lease(this);
        }
        lease.claim(acquisition, onCallersThread);
    }

    /** Counts a release as begun (1) or confirmed (-1). Runs under the guard. */
    void countRelease(String owner, int change) {
        releasesByOwner.merge(owner, change, (count, more) -> count + more == 0 ? null : count + more);
    }

    /** Whether the service may take this owner for the holder of something it has given up. Runs under the guard. */
    boolean isStillReleasing(@Nullable String owner) {
        return releasesByOwner.containsKey(owner);
    }

    static IllegalStateException closedFailure() {
        return new IllegalStateException("The lock client is closed");
    }

    /** Gives back the lock if it is idle in the cache, and waits until the service knows. */
    void evictFromCache(String name) {
        Release release = null;
        guard.enter();
        try {
            Claim idle = lease == null ? null : lease.cache.take(name);
            if (idle != null) {
                release = idle.end(Release.FOR_CALLER);
            }
        } finally {
            guard.exit();
        }
        if (release != null) {
            release.await();
        }
    }

    void close() {
        guard.run(() -> {
            closed = true;
            Lease last = lease;
            if (last != null && !last.isOver()) {
                last.end(LossReason.CLIENT_CLOSED);
                guard.afterwards(last::delete);
            }
        });
    }
}
