package dev.holdfast.bench.compare;

import dev.holdfast.bench.systems.Contender;
import dev.holdfast.bench.systems.Holdfast;
import dev.holdfast.bench.systems.Processes;
import dev.holdfast.bench.systems.Service;
import dev.holdfast.workloads.Figures;
import dev.holdfast.workloads.Load;
import dev.holdfast.workloads.Sample;
import dev.holdfast.workloads.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.ToDoubleFunction;

/** One contender in one workload, with its readings so far. */
public final class Entry {
    /** What the names of the benchmark's locks start with. */
    public static final String PREFIX = "bench/";

    private static final Duration SETTLING = Duration.ofSeconds(3);
    /** A contended lock is evenly shared if every client gets at least this much of an even share. */
    private static final double EVEN = 0.5;

    /** One round. CPU is in nanoseconds for each cycle, memory in bytes. */
    record Reading(Sample sample, double serverCpu, double clientCpu, double memory) {}

    final Workload workload;
    final Service service;
    final Contender contender;
    final List<Reading> readings = new ArrayList<>();
    final List<String> failures = new ArrayList<>();

    private Entry(Workload workload, Service service, Contender contender) {
        this.workload = workload;
        this.service = service;
        this.contender = contender;
    }

    /** By workload, and then by service. */
    static List<Entry> of(List<Workload> workloads, List<? extends Service> services) {
        List<Entry> entries = new ArrayList<>();
        for (Workload workload : workloads) {
            for (Service service : services) {
                service.contenders().stream()
                        .filter(contender -> contender.enters(workload))
                        .forEach(contender -> entries.add(new Entry(workload, service, contender)));
            }
        }
        return entries;
    }

    Reading read(Duration duration) {
        Processes servers = service.processes();
        try (Load load = workload.start(contender.driver(), PREFIX)) {
            LongSupplier serverCpu = servers.cpuMeter();
            LongSupplier ownCpu = Processes.ownCpuMeter();
            long start = System.nanoTime();
            Sample sample = load.measure(duration);
            double client = ownCpu.getAsLong();
            double server = servers.roots().isEmpty() ? Double.NaN : serverCpu.getAsLong();
            // The meters run a little longer than the sample, and the load with them.
            double cycles = sample.perSecond() * (System.nanoTime() - start) / 1e9;
            return new Reading(sample, server / cycles, client / cycles, servers.memoryBytes());
        } finally {
            servers.awaitQuiet(SETTLING);
        }
    }

    boolean isHoldfast() {
        return service instanceof Holdfast;
    }

    double median(ToDoubleFunction<Reading> figure) {
        return readings.isEmpty() ? Double.NaN : Figures.median(readings, figure);
    }

    double rate() {
        return median(reading -> reading.sample.perSecond());
    }

    DoubleSummaryStatistics rates() {
        return readings.stream()
                .mapToDouble(reading -> reading.sample.perSecond())
                .summaryStatistics();
    }

    double evenness() {
        return median(reading -> reading.sample.evenness());
    }

    /** Whether it did the workload, which on a contended lock includes starving nobody. */
    boolean qualifies() {
        return !readings.isEmpty() && (!workload.countsHandOvers() || evenness() >= EVEN);
    }

    @Override
    public String toString() {
        return workload.id() + ", " + contender.label();
    }
}
