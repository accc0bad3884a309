package dev.holdfast.server.config;

import java.security.SecureRandom;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Ids of sequencers, leases and row versions. Each run of a node counts on from a random point among 2^63, so they
 * need no round trip, and a restore from backup cannot make one come up again.
 */
public final class Ids {
    private static final AtomicLong LAST =
            new AtomicLong(new SecureRandom().nextLong(1L << 56, Long.MAX_VALUE - (1L << 56)));

    private Ids() {}

    public static long next() {
        return LAST.incrementAndGet();
    }
}
