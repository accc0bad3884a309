package dev.holdfast.faults.check;

import static dev.holdfast.faults.check.Violation.Kind.TIME_RULE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.holdfast.faults.history.Family;
import java.util.function.Consumer;

/** {@code minHoldMs}, {@code lockDelayMs} and {@code maxHoldMs}. A {@code recallGraceMs} that fails starves a waiter. */
final class TimeRules {
    private TimeRules() {}

    static void check(LockHistory lock, Consumer<Violation> report) {
        Family family = lock.family();
        long minHold = MILLISECONDS.toNanos(family.minHoldMs());
        long delay = MILLISECONDS.toNanos(family.lockDelayMs());
        long maxHold = MILLISECONDS.toNanos(family.maxHoldMs());
        Tenure earlier = null;
        for (Tenure tenure : lock.tenures()) {
            if (maxHold > 0 && tenure.promise().until() > tenure.from() + maxHold) {
                report.accept(new Violation(TIME_RULE, "A hold was renewed past maxHoldMs", tenure.evidence()));
            }
            if (earlier != null
                    && minHold > 0
                    && tenure.from() < earlier.asked().start() + minHold) {
                report.accept(
                        new Violation(TIME_RULE, "A grant came within minHoldMs", earlier.evidence(tenure.granted())));
            }
            if (earlier != null && delay > 0 && earlier.cut() == null && tenure.from() < earlier.until() + delay) {
                report.accept(new Violation(
                        TIME_RULE, "A grant came within lockDelayMs", earlier.evidence(tenure.granted())));
            }
            earlier = tenure;
        }
    }
}
