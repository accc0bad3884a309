package dev.holdfast.faults.traffic;

/** What one thread does over and over, until it is interrupted. */
interface Workload {
    void round() throws InterruptedException;

    /** Runs once after the last round. */
    default void finish() throws InterruptedException {}
}
