package dev.holdfast.client;

/**
 * Why a {@link Hold} ended before it was closed. Whatever the reason: stop the guarded work, close the hold, and acquire
 * again if there is more to do.
 */
public enum LossReason {
    /** The lease could not be renewed in time. Nobody else is granted for another tenth of the lease. */
    EXPIRED,
    /** An administrator evicted it. Unless they said "now", the next holder waits until it is closed or expires. */
    EVICTED,
    /** It reached the lock's {@code maxHoldMs} or {@code recallGraceMs}. */
    CAPPED,
    /** Another process with the same identity revoked it or ended its lease. Someone else may hold the lock already. */
    REVOKED,
    /** The {@link LockClient} was closed. Someone else may hold the lock already. */
    CLIENT_CLOSED
}
