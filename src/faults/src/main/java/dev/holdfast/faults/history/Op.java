package dev.holdfast.faults.history;

/** What a recorded call asked for. */
public enum Op {
    /** Its value is the position in line, if it kept a place. */
    ACQUIRE(true),
    /** One of two waits that close a cycle on purpose. Both have the same value. */
    CYCLE_WAIT(true),
    ENQUEUE(true),
    /** Of the sequencer, or of the shared lease that it is on. */
    KEEP_ALIVE(true),
    /** A release, a revoke or the deletion of the lease. */
    RELEASE(true),
    VALIDATE(true),
    EVICT(true),
    EVICT_NOW(true),
    /** A call that no check reads, unless its answer is unexpected. */
    OTHER(true),
    /** {@code Hold.close()}, which does not say whether the sequencer has ended. */
    CLOSE(true),
    /** {@code Hold.isHeld()}. */
    IS_HELD(false),
    /** One holder in one body of a watch. Its claim names the stream, and its value counts the bodies. */
    WATCHED(false),
    /** Sets the counter that refuses lower fences to the value. */
    FENCED_WRITE(false),
    /** Sets the counter that {@code holdfast.assert_held} guards to the value. */
    ASSERTED_WRITE(false);

    private final boolean serviceCall;

    Op(boolean serviceCall) {
        this.serviceCall = serviceCall;
    }

    boolean isServiceCall() {
        return serviceCall;
    }
}
