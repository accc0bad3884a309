package dev.holdfast.faults.check;

import static dev.holdfast.faults.check.Violation.Kind.FENCE_ORDER;

import dev.holdfast.faults.history.Call;
import java.util.List;
import java.util.function.Consumer;

/** G2: each grant has a fence of its own, above those of all earlier grants. */
final class FenceOrder {
    private static final long LIMIT = 1L << 53;

    private FenceOrder() {}

    static void check(LockHistory lock, Consumer<Violation> report) {
        List<Tenure> tenures = lock.tenures();
        // Of the grants with higher fences, the one known first; and the first known of those that are exclusive.
        Call higher = null;
        Call higherExclusive = null;
        int passed = tenures.size();
        for (int i = tenures.size() - 1; i >= 0; i--) {
            Tenure tenure = tenures.get(i);
            for (; tenures.get(passed - 1).fence() > tenure.fence(); passed--) {
                Call granted = tenures.get(passed - 1).granted();
                if (higher == null || granted.end() < higher.end()) {
                    higher = granted;
                }
                if (!granted.shared() && (higherExclusive == null || granted.end() < higherExclusive.end())) {
                    higherExclusive = granted;
                }
            }
            Call rival = tenure.shared() ? higherExclusive : lock.family().permits() == 1 ? higher : null;
            Call granted = tenure.granted();
            if (tenure.fence() <= 0 || tenure.fence() >= LIMIT) {
                report.accept(new Violation(FENCE_ORDER, "A fence is out of range", granted));
            } else if (i > 0 && isReused(tenures.get(i - 1).granted(), granted)) {
                report.accept(new Violation(
                        FENCE_ORDER,
                        "Two grants have one fence",
                        tenures.get(i - 1).granted(),
                        granted));
            } else if (higher != null
                    && !granted.cached()
                    && higher.end() < tenure.asked().start()) {
                report.accept(
                        new Violation(FENCE_ORDER, "A later grant has a lower fence", higher, tenure.asked(), granted));
            } else if (rival != null && rival.end() < tenure.until()) {
                report.accept(new Violation(
                        FENCE_ORDER, "A hold was still good after a higher fence was granted", tenure.evidence(rival)));
            }
        }
    }

    /** A caching client takes its lock again with the same fence. */
    private static boolean isReused(Call one, Call other) {
        return one.fence() == other.fence()
                && !(one.cached() && other.cached() && one.sequencer() == other.sequencer());
    }
}
