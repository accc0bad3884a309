package dev.holdfast.bench.report;

import java.time.Duration;

/** Lines on standard error, which leaves standard output to the report. */
public final class Progress {
    private static final long START = System.nanoTime();

    private Progress() {}

    public static void tell(String line) {
        Duration elapsed = Duration.ofNanos(System.nanoTime() - START);
        System.err.printf("%3d:%02d  %s%n", elapsed.toMinutes(), elapsed.toSecondsPart(), line);
    }
}
