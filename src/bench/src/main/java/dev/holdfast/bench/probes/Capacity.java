package dev.holdfast.bench.probes;

import static dev.holdfast.workloads.Figures.count;

import dev.holdfast.bench.report.Progress;
import dev.holdfast.bench.systems.OwnHoldfast;
import dev.holdfast.client.Hold;
import dev.holdfast.client.LockClient;
import dev.holdfast.protocol.Call;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.Mode;
import dev.holdfast.workloads.Figures;
import dev.holdfast.workloads.HttpConnection;
import dev.holdfast.workloads.Threads;
import dev.holdfast.workloads.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Probes of how much a server or a client can hold. */
final class Capacity {
    private static final int WAITERS_PER_LOCK = 100;
    private static final Duration LEASE = Duration.ofSeconds(5);

    private Capacity() {}

    static void parked(Lab lab, Findings findings) throws IOException {
        int count = lab.size(5_000);
        // Pools that grow under any load are then at their full size.
        lab.rate(Workload.REST, lab.holdfast.restDriver());
        long before = lab.own().threads();
        try (Waiters waiters = new Waiters(lab.holdfast)) {
            waiters.park(count, 1 + count / WAITERS_PER_LOCK);
            long after = lab.own().threads();
            findings.note("Server threads before", count(before));
            findings.judge("With " + count(count) + " parked waiters", count(after), "no more", after <= before);
            waiters.admit();
            waiters.release();
        }
    }

    static void oneLease(Lab lab, Findings findings) throws IOException {
        int count = lab.size(10_000);
        String prefix = Lab.newName();
        try (LockClient client = lab.holdfast.client().leaseTime(LEASE).build();
                HttpConnection http = lab.holdfast.connect()) {
            long start = System.nanoTime();
            List<CompletableFuture<Hold>> asked = IntStream.range(0, count)
                    .mapToObj(i -> client.acquireAsync(prefix + i))
                    .toList();
            List<Hold> holds = asked.stream().map(CompletableFuture::join).toList();
            findings.note("Taking " + count(count) + " locks on one lease", Figures.time((double)
                    (System.nanoTime() - start)));
            Threads.sleep(LEASE.plusSeconds(1));
            String holder = Calls.holderOf(http, prefix + 0);
            List<JsonObject> validations = Calls.batch(
                    http, count, i -> new Call.Validate(holds.get(i).token(), prefix + i, holder, Mode.EXCLUSIVE));
            long held = IntStream.range(0, count)
                    .filter(i -> holds.get(i).isHeld() && validations.get(i).flag("valid"))
                    .count();
            findings.judge("Still held, for client and server, a lease later", count(held), "all", held == count);
        }
    }

    static void heap(Lab lab, Findings findings) throws IOException {
        int locks = lab.size(100_000);
        int count = lab.size(10_000);
        OwnHoldfast node = lab.secondNode();
        String prefix = Lab.newName();
        try (HttpConnection http = node.connect();
                Calls.Lease lease = Calls.lease(http);
                Waiters waiters = new Waiters(node)) {
            Progress.tell("Taking " + count(locks) + " locks");
            Calls.batch(http, locks, i -> new Call.Acquire(prefix + i, lease.terms(null), 0), 200);
            Progress.tell("Parking " + count(count) + " waiters");
            waiters.park(count, 1 + count / WAITERS_PER_LOCK);
            long live = node.liveHeapBytes();
            Progress.tell("Letting them in");
            waiters.admit();
            waiters.release();
            findings.judge(
                    "Live heap with %s locks held and %s parked waiters, all then granted"
                            .formatted(count(locks), count(count)),
                    Figures.megabytes(live),
                    "runs with `-Xmx" + Lab.SECOND_NODE_HEAP_MB + "m`",
                    live < (long) Lab.SECOND_NODE_HEAP_MB << 20);
        }
    }
}
