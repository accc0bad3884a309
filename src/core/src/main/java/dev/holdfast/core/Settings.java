package dev.holdfast.core;

import org.jspecify.annotations.Nullable;

/** How a lock behaves. A null limit is no limit. */
public record Settings(
        String policy,
        int permits,
        long lockDelayMs,
        @Nullable Long maxHoldMs,
        @Nullable Long recallGraceMs) {

    public static Settings of(String policy) {
        return new Settings(policy, 1, 0, null, null);
    }
}
