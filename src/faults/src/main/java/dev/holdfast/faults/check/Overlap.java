package dev.holdfast.faults.check;

import dev.holdfast.faults.history.Call;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;

/** G1: no more callers rely on a lock at one moment than its mode and permits allow. */
final class Overlap {
    private Overlap() {}

    static void check(LockHistory lock, Consumer<Violation> report) {
        Queue<Tenure> readers = new PriorityQueue<>(Comparator.comparingLong(Tenure::until));
        Queue<Tenure> writers = new PriorityQueue<>(Comparator.comparingLong(Tenure::until));
        List<Tenure> inTimeOrder = lock.tenures().stream()
                .filter(tenure -> tenure.from() < tenure.until())
                .sorted(Comparator.comparingLong(Tenure::from))
                .toList();
        for (Tenure tenure : inTimeOrder) {
            dropEnded(readers, tenure.from());
            dropEnded(writers, tenure.from());
            Queue<Tenure> otherMode = tenure.shared() ? writers : readers;
            if (!otherMode.isEmpty()) {
                report.accept(overlap("A shared and an exclusive hold overlap", tenure, List.of(otherMode.element())));
            } else if (!tenure.shared() && writers.size() >= lock.family().permits()) {
                List<Tenure> others =
                        writers.stream().limit(lock.family().permits()).toList();
                report.accept(overlap(others.size() + 1 + " exclusive holds overlap", tenure, others));
            }
            (tenure.shared() ? readers : writers).add(tenure);
        }
    }

    private static void dropEnded(Queue<Tenure> holders, long now) {
        while (!holders.isEmpty() && holders.element().until() <= now) {
            holders.remove();
        }
    }

    private static Violation overlap(String summary, Tenure newcomer, List<Tenure> holders) {
        List<Call> calls = new ArrayList<>(newcomer.evidence());
        holders.forEach(holder -> calls.addAll(holder.evidence()));
        return new Violation(Violation.Kind.OVERLAP, summary, calls);
    }
}
