package dev.holdfast.faults.check;

import dev.holdfast.faults.history.Call;
import java.util.Comparator;
import java.util.List;

/** A broken guarantee, with the few calls that show it. */
public record Violation(Kind kind, String summary, List<Call> calls) {

    /** The check that found it. */
    public enum Kind {
        OVERLAP,
        FENCE_ORDER,
        LINE_ORDER,
        LOST_GRANT,
        REVIVED,
        STARVED,
        TIME_RULE,
        DEADLOCK,
        COUNTER,
        WATCH,
        UNEXPECTED
    }

    public Violation {
        calls = calls.stream()
                .distinct()
                .sorted(Comparator.comparingLong(Call::start))
                .toList();
    }

    Violation(Kind kind, String summary, Call... calls) {
        this(kind, summary, List.of(calls));
    }

    public long start() {
        return calls.get(0).start();
    }

    public long end() {
        return calls.stream().mapToLong(Call::end).max().orElseThrow();
    }
}
