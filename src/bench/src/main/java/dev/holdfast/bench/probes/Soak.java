package dev.holdfast.bench.probes;

import dev.holdfast.bench.compare.Entry;
import dev.holdfast.bench.report.Progress;
import dev.holdfast.bench.systems.Processes;
import dev.holdfast.workloads.Figures;
import dev.holdfast.workloads.Load;
import dev.holdfast.workloads.Workload;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.LongSupplier;

/** Ten minutes at full speed. */
final class Soak {
    private static final int MINUTES = 10;
    private static final double LEAST_OF_FIRST_MINUTE = 0.85;
    private static final double MOST_GROWTH = 1.25;

    /**
     * One minute's figures.
     *
     * @param cost the server's CPU over the load generator's, which a machine that speeds up or slows down leaves alone
     */
    private record Minute(double rate, double cost, long tableBytes, long heapBytes) {}

    private Soak() {}

    static void probe(Lab lab, Findings findings) throws IOException, SQLException {
        Workload workload = Workload.EXISTING_NAMES;
        List<Minute> minutes = new ArrayList<>();
        long historyRows;
        try (Tables tables = new Tables(lab.own());
                Load load = workload.start(lab.holdfast.clientDriver(false), Entry.PREFIX)) {
            while (minutes.size() < MINUTES) {
                LongSupplier serverCpu = lab.holdfast.processes().cpuMeter();
                LongSupplier ownCpu = Processes.ownCpuMeter();
                double rate = load.measure(Duration.ofMinutes(1).dividedBy(lab.plan.shrink()))
                        .perSecond();
                double cost = (double) serverCpu.getAsLong() / ownCpu.getAsLong();
                Minute minute = new Minute(rate, cost, tables.bytes(), lab.own().liveHeapBytes());
                minutes.add(minute);
                Progress.tell("Minute %d: %s, tables %s, heap %s"
                        .formatted(
                                minutes.size(),
                                Findings.perSecond(rate),
                                Figures.megabytes(minute.tableBytes),
                                Figures.megabytes(minute.heapBytes)));
            }
            historyRows = tables.number("SELECT count(*) FROM holdfast.finished_hold");
        }
        Minute first = minutes.get(0);
        Minute halfway = minutes.get(MINUTES / 2 - 1);
        Minute last = minutes.get(MINUTES - 1);
        findings.note(workload.title() + ", caching off, first minute", Findings.perSecond(first.rate));
        findings.share("Tenth minute", last.rate, first.rate, LEAST_OF_FIRST_MINUTE);
        DoubleSummaryStatistics rates =
                minutes.stream().mapToDouble(Minute::rate).summaryStatistics();
        findings.note(
                "Slowest and fastest minute",
                Findings.perSecond(rates.getMin()) + ", " + Findings.perSecond(rates.getMax()));
        findings.note(
                "Server's CPU over the load generator's, first and tenth minute",
                Figures.ratio(first.cost) + ", " + Figures.ratio(last.cost));
        bounded(findings, "Tables and indexes", halfway.tableBytes, last.tableBytes);
        bounded(findings, "Live heap", halfway.heapBytes, last.heapBytes);
        findings.note("Rows of history at the end", Figures.count(historyRows));
    }

    private static void bounded(Findings findings, String what, long halfway, long end) {
        findings.judge(
                what + ", halfway and at the end",
                Figures.megabytes(halfway) + ", " + Figures.megabytes(end),
                "at most " + Figures.ratio(MOST_GROWTH),
                end <= halfway * MOST_GROWTH);
    }
}
