package dev.holdfast.faults.check;

import dev.holdfast.faults.history.Call;
import dev.holdfast.faults.history.Outcome;
import java.util.List;
import java.util.function.Consumer;

/** G3 and G7: a grant or place in line that was acknowledged lasts for as long as the answer said. */
final class LostGrants {
    private LostGrants() {}

    static void check(LockHistory lock, Consumer<Violation> report) {
        for (List<Call> claim : lock.claims()) {
            Call promise = claim.get(0);
            for (Call call : claim) {
                if (call.outcome() == Outcome.ENDED && call.end() < promise.until() && !mayBeEvicted(lock, call)) {
                    report.accept(new Violation(
                            Violation.Kind.LOST_GRANT, "A sequencer was gone before its time", promise, call));
                    break;
                }
                if (call.letsGo()) {
                    break;
                }
                promise = call.until() > promise.until() ? call : promise;
            }
        }
    }

    private static boolean mayBeEvicted(LockHistory lock, Call refusal) {
        Call eviction = lock.eviction(refusal.sequencer());
        return eviction != null && eviction.start() < refusal.end();
    }
}
