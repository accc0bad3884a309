package dev.holdfast.bench.compare;

import dev.holdfast.bench.report.Progress;
import dev.holdfast.bench.systems.Service;
import dev.holdfast.workloads.Figures;
import dev.holdfast.workloads.Workload;
import java.time.Duration;
import java.util.List;

/**
 * Passes over every workload that a service will meet, until passes get no faster.
 *
 * @param steady false if time ran out first
 */
public record WarmUp(Duration took, boolean steady) {
    private static final double NOISE = 1.05;
    /** One slow pass may be the machine's doing. */
    private static final int PASSES_WITH_NO_GAIN = 2;

    private static final Duration JVM_STRETCH = Duration.ofMillis(1_200);
    private static final Duration NATIVE_STRETCH = Duration.ofMillis(300);

    /** Also creates the locks that the workloads expect. No pass starts after the limit. */
    public static WarmUp run(Service service, List<Workload> workloads, Duration limit) {
        long start = System.nanoTime();
        List<Entry> entries = Entry.of(workloads, List.of(service));
        Workload.createLocks(workloads, service.contenders().get(0).driver(), Entry.PREFIX);
        double best = 0;
        int withNoGain = 0;
        boolean steady = entries.isEmpty();
        for (int pass = 1; !steady && System.nanoTime() - start < limit.toNanos(); pass++) {
            double rate = geometricMeanRate(entries, service.runsOnJvm() ? JVM_STRETCH : NATIVE_STRETCH);
            Progress.tell("Warming " + service.description() + ": pass " + pass + ", " + Figures.number(rate) + "/s");
            withNoGain = rate <= best * NOISE ? withNoGain + 1 : 0;
            steady = withNoGain == PASSES_WITH_NO_GAIN;
            best = Math.max(best, rate);
        }
        return new WarmUp(Duration.ofNanos(System.nanoTime() - start), steady);
    }

    private static double geometricMeanRate(List<Entry> entries, Duration stretch) {
        return Math.exp(entries.stream()
                .mapToDouble(entry -> Math.log1p(entry.read(stretch).sample().perSecond()))
                .average()
                .orElseThrow());
    }

    @Override
    public String toString() {
        return took.toSeconds() + " s" + (steady ? "" : ", ended before it was steady");
    }
}
