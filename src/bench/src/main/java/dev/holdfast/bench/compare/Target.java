package dev.holdfast.bench.compare;

import static dev.holdfast.bench.systems.Holdfast.CACHING_OFF;
import static dev.holdfast.bench.systems.Holdfast.DEFAULT_CLIENT;
import static dev.holdfast.bench.systems.Holdfast.PLAIN_REST;

import dev.holdfast.workloads.Workload;
import java.util.List;
import java.util.Optional;

/** The ratios to the best peer that Holdfast must reach, and that it aims for. */
record Target(Workload workload, String contender, double must, double goal) {
    private static final List<Target> ALL = List.of(
            new Target(Workload.NEW_NAMES, DEFAULT_CLIENT, 2, 3),
            new Target(Workload.NEW_NAMES, CACHING_OFF, 1.3, 2),
            new Target(Workload.EXISTING_NAMES, CACHING_OFF, 1.3, 2),
            new Target(Workload.HOT_LOCK, DEFAULT_CLIENT, 1.2, 2),
            new Target(Workload.ONE_THREAD, DEFAULT_CLIENT, 1, 1.5),
            new Target(Workload.SAME_LOCK, DEFAULT_CLIENT, 1_000, 5_000),
            new Target(Workload.REST, PLAIN_REST, 1.2, 2),
            new Target(Workload.REST_HOT_LOCK, PLAIN_REST, 5, 8),
            new Target(Workload.REST_ONE_CALLER, PLAIN_REST, 0.7, 1));

    static Optional<Target> of(Entry entry) {
        return ALL.stream()
                .filter(target ->
                        target.workload.equals(entry.workload) && target.contender.equals(entry.contender.label()))
                .findFirst();
    }

    String verdict(Entry entry, double ratio) {
        if (Double.isNaN(ratio)) {
            return "-";
        }
        if (!entry.qualifies()) {
            return "**uneven**";
        }
        return ratio >= goal ? "goal met" : ratio >= must ? "met" : "**short**";
    }
}
