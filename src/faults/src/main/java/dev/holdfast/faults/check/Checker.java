package dev.holdfast.faults.check;

import dev.holdfast.faults.history.Call;
import dev.holdfast.faults.history.Family;
import dev.holdfast.faults.history.History;
import dev.holdfast.faults.history.Outcome;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs every check. */
public final class Checker {
    private Checker() {}

    /** The violations in a finished history, earliest first. */
    public static List<Violation> check(History history) {
        List<Violation> violations = new ArrayList<>();
        List<Call> calls = history.calls();
        Calm calm = new Calm(history);
        Map<String, List<Call>> byLock = new HashMap<>();
        for (Call call : calls) {
            if (!call.lock().isEmpty()) {
                byLock.computeIfAbsent(call.lock(), lock -> new ArrayList<>()).add(call);
            }
            if (call.outcome() == Outcome.UNEXPECTED) {
                violations.add(
                        new Violation(Violation.Kind.UNEXPECTED, "A call got an answer that it should not", call));
            }
        }
        byLock.forEach((name, itsCalls) -> {
            LockHistory lock = new LockHistory(Family.of(name), itsCalls);
            Overlap.check(lock, violations::add);
            FenceOrder.check(lock, violations::add);
            LineOrder.check(lock, violations::add);
            LostGrants.check(lock, violations::add);
            Revivals.check(lock, violations::add);
            Starvation.check(lock, calm, violations::add);
            TimeRules.check(lock, violations::add);
            Counters.check(lock, violations::add);
            Watches.check(lock, violations::add);
        });
        Deadlocks.check(calls, calm, violations::add);
        violations.sort(Comparator.comparingLong(Violation::end));
        return violations;
    }
}
