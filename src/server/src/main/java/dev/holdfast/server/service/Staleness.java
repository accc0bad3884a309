package dev.holdfast.server.service;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;

/**
 * Predicts which remembered locks another node has changed. Those are read first, which costs far less than a refused
 * write and then the read. A wrong prediction costs only time.
 */
final class Staleness {
    /** A lock that passes between nodes is stale at about every other step. */
    private static final int FRESH_READS_TO_TRUST = 3;

    private final Cache<String, Integer> readsLeft =
            Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();

    boolean isLikely(String name) {
        return readsLeft.estimatedSize() > 0 && readsLeft.getIfPresent(name) != null;
    }

    void foundStale(String name) {
        readsLeft.put(name, FRESH_READS_TO_TRUST);
    }

    void foundFresh(String name) {
        readsLeft.asMap().computeIfPresent(name, (same, left) -> left > 1 ? left - 1 : null);
    }
}
