package dev.holdfast.bench.probes;

import static dev.holdfast.workloads.Figures.count;

import dev.holdfast.bench.compare.Entry;
import dev.holdfast.bench.systems.OwnHoldfast;
import dev.holdfast.client.Hold;
import dev.holdfast.client.LockClient;
import dev.holdfast.workloads.Figures;
import dev.holdfast.workloads.Load;
import dev.holdfast.workloads.LoadException;
import dev.holdfast.workloads.Sample;
import dev.holdfast.workloads.Workload;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;

/**
 * Load while a REPEATABLE READ transaction keeps PostgreSQL from removing any old row version, with a bystander that
 * holds a lock on a short lease throughout.
 *
 * @param cycles how many ran while the snapshot was open
 * @param worstP99 of the stretches while it was open
 * @param after the second stretch after it was closed
 */
record OldSnapshot(Sample before, long cycles, long worstP99, Sample last, Sample after, boolean leaseKept) {
    static final int CYCLES = 50_000;
    /** Few enough names for each row to gather many versions. */
    static final Workload SPREAD = Workload.EXISTING_NAMES.withNames(1_000);

    private static final Duration LEASE = Duration.ofSeconds(5);
    private static final Duration P99_BOUND = Duration.ofMillis(250);
    private static final double RECOVERED = 0.7;
    private static final Duration LONGEST_ON_ONE_LOCK = Duration.ofSeconds(15);
    private static final String NEWEST_HOLD = "SELECT coalesce(max(id), 0) FROM holdfast.finished_hold";

    static void probe(Lab lab, Findings findings) throws Exception {
        int cycles = lab.size(CYCLES);
        Duration stretch = lab.plan.stretch().dividedBy(2);
        run(lab.own(), SPREAD, cycles, Duration.ofMinutes(5), stretch).report("64 threads on 1,000 locks", findings);
        run(lab.own(), Workload.SAME_LOCK, cycles, LONGEST_ON_ONE_LOCK, stretch)
                .report("One thread on one lock", findings);
    }

    /** Keeps the snapshot for this many cycles and for longer than the lease, but not beyond the limit. */
    static OldSnapshot run(OwnHoldfast holdfast, Workload workload, int cycles, Duration limit, Duration stretch)
            throws IOException, SQLException, InterruptedException {
        try (LockClient bystander = holdfast.client().leaseTime(LEASE).build();
                Hold hold = bystander.acquire(Lab.newName());
                Tables old = new Tables(holdfast);
                Load load = workload.start(holdfast.clientDriver(false), Entry.PREFIX)) {
            Sample before = load.measure(stretch);
            old.run("BEGIN ISOLATION LEVEL REPEATABLE READ");
            long newest = old.number(NEWEST_HOLD);
            long done = 0;
            long nanos = 0;
            long worstP99 = 0;
            Sample last;
            do {
                last = load.measure(stretch);
                done += last.count();
                nanos += last.nanos();
                worstP99 = Math.max(worstP99, last.count() == 0 ? last.nanos() : last.p99());
            } while ((done < cycles || nanos < LEASE.toNanos()) && nanos < limit.toNanos());
            if (old.number(NEWEST_HOLD) != newest) {
                throw new LoadException("The snapshot did not stay open");
            }
            old.run("ROLLBACK");
            load.measure(stretch);
            Sample after = load.measure(stretch);
            return new OldSnapshot(before, done, worstP99, last, after, hold.isHeld() && isValid(holdfast, hold));
        }
    }

    private static boolean isValid(OwnHoldfast holdfast, Hold hold) {
        try (LockClient guard = holdfast.client().build()) {
            return guard.api()
                    .validate(hold.token(), hold.name(), OwnHoldfast.CLIENT)
                    .value()
                    .valid();
        }
    }

    private void report(String load, Findings findings) {
        findings.note(load + ", caching off, before the snapshot", describe(before));
        findings.note("After " + count(cycles) + " cycles with it open", describe(last));
        findings.under("The worst p99 on the way", (double) worstP99, P99_BOUND);
        findings.judge("Live leases lost", leaseKept ? "0" : "1", "0", leaseKept);
        findings.share("Once it is closed", after.perSecond(), before.perSecond(), RECOVERED);
    }

    private static String describe(Sample sample) {
        return Findings.perSecond(sample.perSecond()) + ", p99 " + Figures.time(sample.p99());
    }
}
