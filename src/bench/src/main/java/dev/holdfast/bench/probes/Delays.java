package dev.holdfast.bench.probes;

import dev.holdfast.client.Hold;
import dev.holdfast.client.LockClient;
import dev.holdfast.protocol.Call;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.Limits;
import dev.holdfast.protocol.Mode;
import dev.holdfast.protocol.Terms;
import dev.holdfast.workloads.Figures;
import dev.holdfast.workloads.HttpConnection;
import dev.holdfast.workloads.Threads;
import dev.holdfast.workloads.Workload;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Probes of how long one thing takes. */
final class Delays {
    private static final Duration SHORTEST_LEASE = Duration.ofMillis(Limits.MIN_TTL_MS);
    private static final Duration TAKEOVER = Duration.ofMillis(20);
    private static final int DEATHS = 20;
    private static final Duration BETWEEN_DEATHS = Duration.ofMillis(53);

    private Delays() {}

    static void takeover(Lab lab, Findings findings) {
        for (boolean sharedLease : List.of(false, true)) {
            // The warm-up has had no expiries, so the first series does not count.
            takeovers(lab, sharedLease);
            List<Long> delays = takeovers(lab, sharedLease);
            String what = "From the expiry of a holder's " + (sharedLease ? "shared" : "own") + " lease to the reply";
            findings.under(what + ", median", Figures.median(delays, Long::doubleValue), TAKEOVER);
            findings.under("The worst of " + DEATHS, Collections.max(delays).doubleValue(), TAKEOVER);
        }
    }

    private static List<Long> takeovers(Lab lab, boolean sharedLease) {
        List<Long> delays = new CopyOnWriteArrayList<>();
        Threads.forEach(DEATHS, DEATHS, (thread, death) -> {
            Threads.sleep(BETWEEN_DEATHS.multipliedBy(death));
            try (HttpConnection http = lab.holdfast.connect()) {
                delays.add(takeOver(http, sharedLease));
            }
        });
        return delays;
    }

    /** The database's clock is this machine's, so its times can be compared with ours. */
    private static long takeOver(HttpConnection http, boolean sharedLease) throws IOException {
        String name = Lab.newName();
        Terms dying = sharedLease
                ? new Calls.Lease(http, Calls.openLease(http, SHORTEST_LEASE).string("lease")).terms(null)
                : Calls.terms(SHORTEST_LEASE, Mode.EXCLUSIVE);
        Instant expiry = http.succeed(new Call.Acquire(name, dying, 0)).time("expiresAt");
        JsonObject grant = http.succeed(new Call.Acquire(name, Terms.DEFAULT, Limits.MAX_WAIT_MS));
        long delay = Duration.between(expiry, Instant.now()).toNanos();
        http.succeed(new Call.Release(grant.string("token")));
        return delay;
    }

    static void cached(Lab lab, Findings findings) throws Exception {
        double rate = lab.medianOfRounds(() -> lab.rate(Workload.SAME_LOCK, lab.holdfast.clientDriver(true)));
        findings.under("A cached acquire and close, with the harness's checks", 1e9 / rate, Duration.ofNanos(1_000));
    }

    static void recall(Lab lab, Findings findings) throws Exception {
        try (LockClient keeper = lab.holdfast.client().build();
                LockClient asker = lab.holdfast.client().build()) {
            double nanos = Lab.median(lab.size(1_000), () -> {
                String name = Lab.newName();
                keeper.acquire(name).close();
                long start = System.nanoTime();
                Hold hold = asker.acquire(name);
                double waited = (double) (System.nanoTime() - start);
                hold.close();
                return waited;
            });
            findings.under("Acquiring a lock that another client has cached, median", nanos, Duration.ofMillis(10));
        }
    }

    /** The holder is on one node and the waiter on the other. Both nodes must be warm. */
    static void handOver(Lab lab, Findings findings) throws Exception {
        try (HttpConnection holder = lab.holdfast.connect();
                HttpConnection waiter = lab.secondNode().connect()) {
            double nanos = Lab.median(lab.size(200), () -> {
                String name = Lab.newName();
                String token = Calls.acquire(holder, name, Terms.DEFAULT);
                waiter.send("POST", "acquire", new Call.Acquire(name, Terms.DEFAULT, Limits.MAX_WAIT_MS));
                Calls.awaitWaiters(holder, name, 1);
                long start = System.nanoTime();
                holder.succeed(new Call.Release(token));
                JsonObject grant = waiter.receive().expect(200).json();
                double waited = (double) (System.nanoTime() - start);
                waiter.succeed(new Call.Release(grant.string("token")));
                return waited;
            });
            findings.under(
                    "From a lone release on one node to the grant on the other, median", nanos, Duration.ofMillis(10));
        }
    }

    static void run(Lab lab, Findings findings) throws Exception {
        lab.commands.prime();
        double nanos = Lab.median(
                3 * lab.plan.rounds(), () -> Lab.time(() -> lab.commands.run("run", "bench/x", "--", "true")));
        findings.under("`holdfast run x -- true`, median", nanos, Duration.ofMillis(700));
    }

    static void firstCall(Lab lab, Findings findings) throws Exception {
        try (HttpConnection http = lab.secondNode().connect()) {
            double nanos = Lab.time(() -> Calls.acquire(http, Lab.newName(), Terms.DEFAULT));
            findings.under("The first `acquire` on a node that has just become ready", nanos, Duration.ofSeconds(1));
        }
    }
}
