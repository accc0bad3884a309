package dev.holdfast.core;

/** Times in microseconds since the epoch. */
public final class Micros {
    /** Later than any time. */
    public static final long NEVER = Long.MAX_VALUE;

    private Micros() {}

    public static long after(long time, long millis) {
        return time + millis * 1000;
    }
}
