package dev.holdfast.faults.check;

import static dev.holdfast.faults.check.Violation.Kind.DEADLOCK;

import dev.holdfast.faults.history.Call;
import dev.holdfast.faults.history.Op;
import dev.holdfast.faults.history.Outcome;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Cycles that the traffic makes are broken, and nobody else is told of a deadlock. */
final class Deadlocks {
    /** The service needs one second; the rest is for a busy machine. */
    private static final Duration PATIENCE = Duration.ofSeconds(4);

    private Deadlocks() {}

    static void check(List<Call> calls, Calm calm, Consumer<Violation> report) {
        Map<Long, Call> timedOut = new HashMap<>();
        for (Call call : calls) {
            if (call.op() != Op.CYCLE_WAIT && call.outcome() == Outcome.DEADLOCK) {
                report.accept(new Violation(DEADLOCK, "A deadlock was reported where none can be", call));
            }
            if (call.op() == Op.CYCLE_WAIT && call.outcome() == Outcome.BUSY) {
                Call other = timedOut.put(call.value(), call);
                if (other != null && together(call, other, calm) > PATIENCE.toNanos()) {
                    report.accept(new Violation(DEADLOCK, "A deadlock was not found", call, other));
                }
            }
        }
    }

    private static long together(Call one, Call other, Calm calm) {
        return calm.between(Math.max(one.start(), other.start()), Math.min(one.end(), other.end()));
    }
}
