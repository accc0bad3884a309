package dev.holdfast.client;

import java.time.Duration;

/** Arithmetic on moments of {@link System#nanoTime()}, which may only be compared by their difference. */
final class Nanos {
    static final long MILLISECOND = 1_000_000;
    static final long SECOND = 1_000 * MILLISECOND;
    /** About 73 years: longer than any wait, and short enough to add without overflow. */
    static final long FOREVER = Long.MAX_VALUE / 4;

    private Nanos() {}

    static long of(Duration duration) {
        return duration.compareTo(Duration.ofNanos(FOREVER)) < 0 ? duration.toNanos() : FOREVER;
    }

    static long until(long moment) {
        return moment - System.nanoTime();
    }

    static boolean passed(long moment) {
        return until(moment) <= 0;
    }

    /** Rounded up, and never negative. */
    static long millisUntil(long moment) {
        return Math.max(0, (until(moment) + MILLISECOND - 1) / MILLISECOND);
    }

    static long earlier(long one, long other) {
        return one - other < 0 ? one : other;
    }

    static long later(long one, long other) {
        return one - other < 0 ? other : one;
    }
}
