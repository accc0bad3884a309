package dev.holdfast.faults;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.holdfast.faults.check.Violation;
import dev.holdfast.faults.history.Call;
import dev.holdfast.faults.history.Disturbance;
import dev.holdfast.faults.history.Family;
import dev.holdfast.faults.history.History;
import dev.holdfast.faults.history.Op;
import dev.holdfast.faults.history.Outcome;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a run did and found. */
public record Report(long seed, History history, List<Violation> violations, Path output) {
    private static final int SHOWN_OF_EACH_KIND = 2;
    private static final long FAULT_AFTERMATH = TimeUnit.SECONDS.toNanos(2);

    public boolean passed() {
        return violations.isEmpty() && neverExercised().isEmpty();
    }

    /** Parts of the mix that never worked, and so were not put to the test. */
    public List<String> neverExercised() {
        Set<Family> families = EnumSet.allOf(Family.class);
        // An eviction with "now" depends on catching a holder, which a short run may not do.
        Set<Op> ops = EnumSet.complementOf(EnumSet.of(Op.EVICT_NOW));
        for (Call call : history.calls()) {
            if (call.isGrant()) {
                families.remove(Family.of(call.lock()));
            }
            if (call.ok()) {
                ops.remove(call.op());
            }
        }
        return Stream.concat(families.stream(), ops.stream())
                .map(Object::toString)
                .toList();
    }

    public Map<Violation.Kind, Long> violationCounts() {
        return count(violations, Violation::kind);
    }

    @Override
    public String toString() {
        List<String> lines = new ArrayList<>(figures());
        for (Violation.Kind kind : violationCounts().keySet()) {
            violations.stream()
                    .filter(violation -> violation.kind() == kind)
                    .limit(SHOWN_OF_EACH_KIND)
                    .forEach(violation -> lines.addAll(describe(violation)));
        }
        List<String> missing = neverExercised();
        if (!missing.isEmpty()) {
            lines.add("Never succeeded: " + missing);
        }
        lines.add(passed() ? "PASSED with seed " + seed : "FAILED with seed " + seed + ": " + violationCounts());
        lines.add("The history and the logs are in " + output);
        return String.join("\n", lines);
    }

    private List<String> figures() {
        List<Call> calls = history.calls();
        List<Call> sent = calls.stream().filter(Call::isServiceCall).toList();
        List<Call> succeeded = calls.stream().filter(Call::ok).toList();
        long end = calls.stream().mapToLong(Call::end).max().orElse(history.origin());
        long unknown =
                sent.stream().filter(call -> call.outcome() == Outcome.UNKNOWN).count();
        return List.of(
                "%,d calls answered, %,d more of unknown outcome, and %,d by caching clients, in %d s"
                        .formatted(
                                sent.size() - unknown,
                                unknown,
                                calls.stream().filter(Call::cached).count(),
                                TimeUnit.NANOSECONDS.toSeconds(end - history.origin())),
                "Outcomes: " + count(sent, Call::outcome),
                "Succeeded: " + count(succeeded, Call::op),
                "Grants: " + count(succeeded.stream().filter(Call::isGrant).toList(), call -> Family.of(call.lock())),
                history.faults().size() + " faults: " + count(history.faults(), Disturbance::kind));
    }

    /** The calls that conflict, and the faults around them. */
    public List<String> describe(Violation violation) {
        List<String> lines = new ArrayList<>(List.of("", violation.kind() + ": " + violation.summary()));
        violation.calls().forEach(call -> lines.add("  " + call.describe(history.origin())));
        history.faults().stream()
                .filter(fault -> fault.start() < violation.end() && fault.end() + FAULT_AFTERMATH > violation.start())
                .limit(4)
                .forEach(fault -> lines.add("  " + fault.describe(history.origin())));
        return lines;
    }

    private static <T, K> Map<K, Long> count(Collection<T> items, Function<T, K> key) {
        return items.stream().collect(groupingBy(key, TreeMap::new, counting()));
    }
}
