package dev.holdfast.bench.probes;

import dev.holdfast.workloads.Figures;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;

/** Times by label, in nanoseconds, in the order in which labels were first used. */
final class Timings {
    private final Map<String, List<Long>> times = new LinkedHashMap<>();

    <T> T time(String label, Callable<T> work) throws Exception {
        long start = System.nanoTime();
        T result = work.call();
        long nanos = System.nanoTime() - start;
        times.computeIfAbsent(label, first -> new ArrayList<>()).add(nanos);
        return result;
    }

    void run(String label, Lab.Timed work) throws Exception {
        time(label, () -> {
            work.run();
            return label;
        });
    }

    Set<String> labels() {
        return times.keySet();
    }

    double median(String label) {
        return Figures.median(times.getOrDefault(label, List.of()), Long::doubleValue);
    }
}
