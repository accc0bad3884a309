package dev.holdfast.faults.check;

import static dev.holdfast.faults.check.Violation.Kind.COUNTER;

import dev.holdfast.faults.history.Call;
import dev.holdfast.faults.history.Op;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** A counter that is read and then written under its lock loses no update, and its writers' fences never fall. */
final class Counters {
    private Counters() {}

    static void check(LockHistory lock, Consumer<Violation> report) {
        List<Call> writes = lock.calls().stream()
                .filter(call -> call.ok() && (call.op() == Op.FENCED_WRITE || call.op() == Op.ASSERTED_WRITE))
                .sorted(Comparator.comparingLong(Call::value))
                .toList();
        for (int i = 1; i < writes.size(); i++) {
            Call earlier = writes.get(i - 1);
            Call later = writes.get(i);
            if (earlier.value() == later.value()) {
                report.accept(new Violation(COUNTER, "Two holders wrote the same count", earlier, later));
            } else if (earlier.fence() > later.fence()) {
                report.accept(new Violation(COUNTER, "A lower fence wrote after a higher one", earlier, later));
            }
        }
    }
}
