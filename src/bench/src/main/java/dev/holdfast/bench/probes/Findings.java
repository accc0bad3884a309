package dev.holdfast.bench.probes;

import dev.holdfast.bench.report.Table;
import dev.holdfast.workloads.Figures;
import java.time.Duration;

/** The figures of one probe, each beside its target. */
public final class Findings {
    private final Table table = new Table("What", ">Measured", "Target", "Result");
    private boolean failed;

    void note(String what, String figure) {
        table.add(what, figure, "-", "-");
    }

    void judge(String what, String figure, String target, boolean met) {
        table.add(what, figure, target, met ? "met" : "**short**");
    }

    void under(String what, double nanos, Duration limit) {
        judge(what, Figures.time(nanos), "under " + Figures.time(limit.toNanos()), nanos < limit.toNanos());
    }

    /** Judges a rate as a share of another. */
    void share(String what, double rate, double reference, double least) {
        judge(
                what,
                perSecond(rate) + ", " + Figures.ratio(rate / reference),
                "at least " + Figures.ratio(least),
                rate >= least * reference);
    }

    static String perSecond(double rate) {
        return Figures.number(rate) + "/s";
    }

    void fail(String cause) {
        failed = true;
        table.add(cause, "-", "-", "**failed**");
    }

    /** Whether the probe could not finish, which a missed target is not. */
    public boolean hasFailed() {
        return failed;
    }

    @Override
    public String toString() {
        return table.toString();
    }
}
