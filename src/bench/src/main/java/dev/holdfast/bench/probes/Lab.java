package dev.holdfast.bench.probes;

import dev.holdfast.bench.compare.Entry;
import dev.holdfast.bench.compare.WarmUp;
import dev.holdfast.bench.systems.Holdfast;
import dev.holdfast.bench.systems.OwnHoldfast;
import dev.holdfast.workloads.Driver;
import dev.holdfast.workloads.Figures;
import dev.holdfast.workloads.Load;
import dev.holdfast.workloads.LoadException;
import dev.holdfast.workloads.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** The warm server that probes share, and their ways of measuring it. */
public final class Lab implements AutoCloseable {
    static final int SECOND_NODE_HEAP_MB = 512;

    private static final Duration SETTLING = Duration.ofMinutes(1);
    private static final List<Workload> WARMING =
            List.of(Workload.EXISTING_NAMES, Workload.HOT_LOCK, Workload.REST, Workload.REST_HOT_LOCK);

    /** How long and how large the measurements are. */
    public record Plan(int rounds, Duration stretch, Duration longestWarmUp, int shrink) {}

    /** Two rates that were measured in turns. */
    record Pair(double first, double second) {}

    interface Timed {
        void run() throws Exception;
    }

    final Holdfast holdfast;
    final Plan plan;
    final Commands commands;
    private @Nullable OwnHoldfast secondNode;

    public Lab(Holdfast holdfast, Path directory, Plan plan) {
        this.holdfast = holdfast;
        this.plan = plan;
        commands = new Commands(holdfast, directory);
    }

    public WarmUp warmUp() {
        return WarmUp.run(holdfast, WARMING, plan.longestWarmUp);
    }

    public Findings run(Probe probe) {
        if (!probe.usesSecondNode()) {
            close();
        }
        settle();
        Findings findings = new Findings();
        try {
            probe.run(this, findings);
        } catch (Exception e) {
            findings.fail(String.valueOf(LoadException.of(e).getMessage()));
        }
        return findings;
    }

    void settle() {
        holdfast.processes().awaitQuiet(SETTLING);
    }

    OwnHoldfast own() {
        if (holdfast instanceof OwnHoldfast own) {
            return own;
        }
        throw new LoadException("This probe needs a server of its own; leave out --url");
    }

    /** Another node with a small heap, started on first use. */
    OwnHoldfast secondNode() {
        if (secondNode == null) {
            String heap = SECOND_NODE_HEAP_MB + "m";
            secondNode = own().addNode(List.of("-Xms" + heap, "-Xmx" + heap));
        }
        return secondNode;
    }

    int size(int full) {
        return Math.max(2, full / plan.shrink);
    }

    /** A name, or the start of names, that nothing has used. */
    static String newName() {
        return Entry.PREFIX + "probe-" + UUID.randomUUID() + "/";
    }

    /** Of one stretch. */
    double rate(Workload workload, Driver driver) {
        try (Load load = workload.start(driver, Entry.PREFIX)) {
            return load.measure(plan.stretch).perSecond();
        }
    }

    double medianOfRounds(Callable<Double> figure) throws Exception {
        return median(plan.rounds, figure);
    }

    Pair inTurns(DoubleSupplier first, DoubleSupplier second) {
        List<Pair> rounds = new ArrayList<>();
        while (rounds.size() < plan.rounds) {
            rounds.add(new Pair(first.getAsDouble(), second.getAsDouble()));
        }
        return new Pair(Figures.median(rounds, Pair::first), Figures.median(rounds, Pair::second));
    }

    static double median(int times, Callable<Double> figure) throws Exception {
        List<Double> figures = new ArrayList<>();
        while (figures.size() < times) {
            figures.add(figure.call());
        }
        return Figures.median(figures, Double::doubleValue);
    }

    /** In nanoseconds. */
    static double time(Timed work) throws Exception {
        long start = System.nanoTime();
        work.run();
        return (double) (System.nanoTime() - start);
    }

    /** Stops the second node, if there is one. */
    @Override
    public void close() {
        if (secondNode != null) {
            secondNode.close();
            secondNode = null;
        }
    }
}
