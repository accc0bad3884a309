package dev.holdfast.core;

import org.jspecify.annotations.Nullable;

/**
 * Who asks for a lock, and on what terms.
 *
 * @param lease the shared lease that keeps it alive, or 0 for its own expiry
 * @param cached whether the client keeps the lock while idle
 * @param group a digest of the names of the locks that are wanted together, or 0 for a lone lock
 */
public record Claim(
        String clientId,
        @Nullable String clientName,
        @Nullable String claimId,
        @Nullable String owner,
        @Nullable String note,
        boolean shared,
        long lease,
        long minHoldMs,
        boolean cached,
        boolean detectDeadlock,
        long group) {

    long labelChars() {
        return (claimId == null ? 0L : claimId.length())
                + (owner == null ? 0 : owner.length())
                + (note == null ? 0 : note.length());
    }

    Claim withOwner(String newOwner) {
        return new Claim(
                clientId, clientName, claimId, newOwner, note, shared, lease, minHoldMs, cached, detectDeadlock, group);
    }
}
