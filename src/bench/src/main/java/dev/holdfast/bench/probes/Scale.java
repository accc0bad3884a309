package dev.holdfast.bench.probes;

import static dev.holdfast.workloads.Figures.count;

import dev.holdfast.workloads.Figures;
import java.time.Duration;
import java.util.stream.Stream;

/** Times every call, view and command on a small database and on a large one. */
final class Scale {
    static final int HISTORY_ROWS = 10_000_000;

    private static final int FEW_LOCKS = 100;
    private static final Duration LIMIT = Duration.ofMillis(100);

    private Scale() {}

    static void probe(Lab lab, Findings findings) throws Exception {
        int locks = Math.max(FEW_LOCKS, lab.size(1_000_000));
        int rows = lab.size(HISTORY_ROWS);
        lab.commands.prime();
        try (Tables tables = new Tables(lab.own())) {
            Timings small = tour(lab, tables, FEW_LOCKS, 10 * FEW_LOCKS);
            Timings large = tour(lab, tables, locks, rows);
            long kept = tables.number("SELECT count(*) FROM holdfast.finished_hold");
            findings.judge(
                    "Each row: with %s locks; with %s. Rows of history in the second"
                            .formatted(count(FEW_LOCKS), count(locks)),
                    count(kept),
                    "at least " + count(rows),
                    kept >= rows);
            for (String what : large.labels()) {
                double before = small.median(what);
                double after = large.median(what);
                // Most of a command's time is the start of its JVM.
                boolean command = what.startsWith(Tour.COMMAND);
                findings.judge(
                        "`" + what + "`",
                        Figures.time(before) + "; " + Figures.time(after),
                        (command ? "grows by under " : "under ") + Figures.time(LIMIT.toNanos()),
                        (command ? after - before : Math.max(before, after)) < LIMIT.toNanos());
            }
            Stream.concat(small.failures().stream(), large.failures().stream())
                    .distinct()
                    .forEach(findings::fail);
        }
    }

    private static Timings tour(Lab lab, Tables tables, int locks, int historyRows) throws Exception {
        tables.empty();
        tables.seedLocks(locks);
        tables.seedHistory(historyRows, locks);
        lab.settle();
        return Tour.take(lab, tables, Tables.STEM + locks / 2);
    }
}
