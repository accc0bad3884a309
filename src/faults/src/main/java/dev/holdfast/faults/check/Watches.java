package dev.holdfast.faults.check;

import static dev.holdfast.faults.check.Violation.Kind.WATCH;

import dev.holdfast.faults.history.Call;
import dev.holdfast.faults.history.Op;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A watch shows only holders that may hold together, and a holder that is new to it has the highest fence yet. */
final class Watches {
    private Watches() {}

    static void check(LockHistory lock, Consumer<Violation> report) {
        for (List<Call> claim : lock.claims()) {
            if (claim.get(0).op() == Op.WATCHED) {
                checkStream(claim, lock.family().permits(), report);
            }
        }
    }

    private static void checkStream(List<Call> stream, int permits, Consumer<Violation> report) {
        List<Call> before = List.of();
        Call highest = null;
        for (List<Call> body : stream.stream()
                .sorted(Comparator.comparingLong(Call::fence))
                .collect(Collectors.groupingBy(Call::value, TreeMap::new, Collectors.toList()))
                .values()) {
            long exclusive = body.stream().filter(holder -> !holder.shared()).count();
            if (exclusive > permits || (exclusive > 0 && exclusive < body.size())) {
                report.accept(new Violation(WATCH, "A watch showed holders that exclude each other", body));
            }
            for (Call holder : body) {
                if (highest == null || holder.fence() > highest.fence()) {
                    highest = holder;
                } else if (before.stream().noneMatch(known -> known.fence() == holder.fence())) {
                    report.accept(new Violation(WATCH, "A watch went back to an earlier holder", highest, holder));
                }
            }
            before = body;
        }
    }
}
