package dev.holdfast.faults.history;

/** How a call ended. */
public enum Outcome {
    OK,
    BUSY,
    DEADLOCK,
    /** The sequencer or lease is not live, or a counter refused its fence. */
    ENDED,
    /** A time-out, a broken connection, 429 or 503. The call may have been applied, or may yet be. */
    UNKNOWN,
    /** An answer that a correct service never gives to this traffic. */
    UNEXPECTED
}
