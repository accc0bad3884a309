package dev.holdfast.faults.check;

import dev.holdfast.faults.history.Call;
import dev.holdfast.faults.history.Op;
import dev.holdfast.faults.history.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** G5: a waiter that keeps asking moves up its line, and is granted at last. */
final class Starvation {
    /** Well above the longest hold in the traffic, and above a dead waiter's wait and lease. */
    static final Duration PATIENCE = Duration.ofSeconds(12);

    private Starvation() {}

    static void check(LockHistory lock, Calm calm, Consumer<Violation> report) {
        for (List<Call> claim : lock.claims()) {
            Call stuckSince = null;
            long stuck = 0;
            for (Call call : claim) {
                if (call.op() != Op.ACQUIRE || !(call.ok() || call.outcome() == Outcome.BUSY)) {
                    continue;
                }
                if (stuckSince == null || call.value() != stuckSince.value()) {
                    stuckSince = call;
                    stuck = 0;
                }
                stuck += calm.between(call.start(), call.end());
                if (stuck > PATIENCE.toNanos()) {
                    String summary = "A waiter did not move for " + PATIENCE.toSeconds() + " s without a fault";
                    report.accept(new Violation(Violation.Kind.STARVED, summary, stuckSince, call));
                    break;
                }
            }
        }
    }
}
