package dev.holdfast.bench.probes;

import dev.holdfast.workloads.Figures;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;

/** Times by label, in nanoseconds, in the order in which labels were first used. */
final class Timings {
    private final Map<String, List<Long>> times = new LinkedHashMap<>();
    private final Set<String> failures = new LinkedHashSet<>();

    <T> T time(String label, Callable<T> work) throws Exception {
        long start = System.nanoTime();
        T result = work.call();
        long nanos = System.nanoTime() - start;
        times.computeIfAbsent(label, first -> new ArrayList<>()).add(nanos);
        return result;
    }

    /** For work that nothing later depends on: its failure is noted, and the rest can still be timed. */
    void run(String label, Lab.Timed work) {
        try {
            time(label, () -> {
                work.run();
                return label;
            });
        } catch (Exception e) {
            failures.add("`" + label + "`: " + e.getMessage());
        }
    }

    Set<String> failures() {
        return failures;
    }

    Set<String> labels() {
        return times.keySet();
    }

    double median(String label) {
        List<Long> taken = times.get(label);
        return taken == null ? Double.NaN : Figures.median(taken, Long::doubleValue);
    }
}
