package dev.holdfast.faults.check;

import dev.holdfast.faults.history.Call;
import dev.holdfast.faults.history.Outcome;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** G6: once the service has said that a hold is over, nothing renews it, accepts it or shows it again. */
final class Revivals {
    private Revivals() {}

    static void check(LockHistory lock, Consumer<Violation> report) {
        Map<Long, Call> endings = new HashMap<>();
        for (Call call : lock.calls()) {
            if (call.fence() != 0 && saysEnded(call)) {
                endings.merge(call.fence(), call, (one, other) -> one.end() <= other.end() ? one : other);
            }
        }
        for (Call call : lock.calls()) {
            Call ending = saysLive(call) ? endings.get(call.fence()) : null;
            if (ending != null && ending.end() < call.start()) {
                report.accept(new Violation(Violation.Kind.REVIVED, "A hold was live after its end", ending, call));
            }
        }
    }

    private static boolean saysEnded(Call call) {
        return switch (call.op()) {
            case RELEASE, EVICT, EVICT_NOW -> call.ok() || call.outcome() == Outcome.ENDED;
            case KEEP_ALIVE, VALIDATE -> call.outcome() == Outcome.ENDED;
            default -> false;
        };
    }

    private static boolean saysLive(Call call) {
        return switch (call.op()) {
            case ACQUIRE -> call.ok() && !call.cached();
            case KEEP_ALIVE, VALIDATE, ASSERTED_WRITE, WATCHED -> call.ok();
            default -> false;
        };
    }
}
