package dev.holdfast.bench.probes;

import static dev.holdfast.workloads.Figures.count;

import dev.holdfast.client.DeadlockException;
import dev.holdfast.client.Hold;
import dev.holdfast.client.LockClient;
import dev.holdfast.client.LockOptions;
import dev.holdfast.protocol.Call;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.Limits;
import dev.holdfast.protocol.Mode;
import dev.holdfast.protocol.Terms;
import dev.holdfast.workloads.Figures;
import dev.holdfast.workloads.HttpConnection;
import dev.holdfast.workloads.LoadException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.stream.IntStream;

/** Probes of whether cost grows no faster than the work, through REST and through the Java client with caching off. */
final class Growth {
    /** Cost that is exactly in step with the work would otherwise pass or fail by chance. */
    private static final double NOISE = 1.3;

    private static final Terms READER = Calls.terms(Duration.ofMinutes(5), Mode.SHARED);
    private static final Duration GIVE_UP = Duration.ofMinutes(1);

    /** Nanoseconds for this much work. */
    private interface Cost {
        double at(int size) throws Exception;
    }

    private record Sizes(Findings findings, String unit, int small, int large) {
        /** Returns the cost at the large size, which goes first because it also warms the code. */
        double compare(String what, Cost cost) throws Exception {
            double ofLarge = cost.at(large);
            double ofSmall = cost.at(small);
            double work = (double) large / small;
            findings.note(what + ": " + count(small) + " " + unit, Figures.time(ofSmall));
            findings.judge(
                    "The same: " + count(large) + " " + unit,
                    Figures.time(ofLarge) + ", " + Figures.ratio(ofLarge / ofSmall),
                    "at most about " + Figures.ratio(work),
                    ofLarge <= ofSmall * work * NOISE);
            return ofLarge;
        }
    }

    private Growth() {}

    /** The median of the rounds, with more of them where one is quick. */
    private static Cost repeated(Lab lab, Cost once) {
        return size -> Lab.median(lab.plan.rounds() * (size <= Limits.LOCKS_PER_ACQUIRE ? 5 : 1), () -> once.at(size));
    }

    static void readers(Lab lab, Findings findings) throws Exception {
        Sizes sizes = new Sizes(findings, "readers", 2, lab.size(1_000));
        try (HttpConnection http = lab.holdfast.connect();
                LockClient client = lab.holdfast.client().caching(false).build()) {
            sizes.compare("REST, entering and then leaving one by one", repeated(lab, n -> oneByOne(http, n)));
            sizes.compare("REST, let in together after a writer", repeated(lab, n -> together(lab, n)));
            sizes.compare("Java, entering and then leaving one by one", repeated(lab, n -> oneByOne(client, n)));
            sizes.compare("Java, let in together after a writer", repeated(lab, n -> together(lab, http, n)));
        }
    }

    private static double oneByOne(HttpConnection http, int readers) throws Exception {
        String name = Lab.newName();
        return Lab.time(() -> {
            List<String> tokens = new ArrayList<>();
            while (tokens.size() < readers) {
                tokens.add(Calls.acquire(http, name, READER));
            }
            for (String token : tokens) {
                http.succeed(new Call.Release(token));
            }
        });
    }

    private static double oneByOne(LockClient client, int readers) throws Exception {
        String name = Lab.newName();
        return Lab.time(() -> {
            List<Hold> holds = new ArrayList<>();
            while (holds.size() < readers) {
                holds.add(client.acquire(name, LockOptions.SHARED));
            }
            holds.forEach(Hold::close);
        });
    }

    private static double together(Lab lab, int readers) throws Exception {
        try (Waiters waiters = new Waiters(lab.holdfast)) {
            waiters.park(readers, 1);
            double nanos = Lab.time(waiters::admit);
            waiters.release();
            return nanos;
        }
    }

    private static double together(Lab lab, HttpConnection http, int readers) throws Exception {
        String name = Lab.newName();
        String writer = Calls.acquire(http, name, Terms.DEFAULT);
        try (LockClient client = lab.holdfast.client().caching(false).build()) {
            List<CompletableFuture<Hold>> asked = IntStream.range(0, readers)
                    .mapToObj(i -> client.acquireAsync(name, LockOptions.SHARED))
                    .toList();
            Calls.awaitWaiters(http, name, readers);
            return Lab.time(() -> {
                http.succeed(new Call.Release(writer));
                for (CompletableFuture<Hold> hold : asked) {
                    hold.get(GIVE_UP.toSeconds(), TimeUnit.SECONDS);
                }
            });
        }
    }

    static void severalLocks(Lab lab, Findings findings) throws Exception {
        Sizes sizes = new Sizes(findings, "locks", 2, Limits.LOCKS_PER_ACQUIRE);
        try (HttpConnection http = lab.holdfast.connect();
                LockClient client = lab.holdfast.client().caching(false).build()) {
            sizes.compare(
                    "REST, one acquire and a batch of releases",
                    repeated(
                            lab,
                            n -> Lab.time(() -> {
                                Call all = new Call.Acquire(existing(n), true, Terms.DEFAULT, 0, false, false);
                                List<JsonObject> grants = http.succeed(all).objects("grants");
                                Calls.batch(
                                        http,
                                        n,
                                        i -> new Call.Release(grants.get(i).string("token")),
                                        200);
                            })));
            sizes.compare(
                    "Java, `acquireAll` and `close`",
                    repeated(
                            lab,
                            n -> Lab.time(() -> client.acquireAll(existing(n)).close())));
        }
    }

    private static List<String> existing(int count) {
        return IntStream.range(0, count).mapToObj(i -> Tables.STEM + i).toList();
    }

    /** Times the wait that closes a cycle through all the waiters, until it is refused. */
    static void deadlock(Lab lab, Findings findings) throws Exception {
        Sizes sizes = new Sizes(findings, "waiters", 10, Math.max(10, lab.size(10_000)));
        double rest = sizes.compare("REST, closing a cycle", waiters -> cycleByRest(lab, waiters));
        double java = sizes.compare("Java, closing a cycle", waiters -> cycleByJava(lab, waiters));
        findings.under("The slower of the two large ones", Math.max(rest, java), Duration.ofSeconds(1));
    }

    private static double cycleByRest(Lab lab, int waiters) throws Exception {
        String prefix = Lab.newName();
        try (HttpConnection http = lab.holdfast.connect();
                Calls.Lease lease = Calls.lease(http)) {
            Calls.acquire(http, prefix + (waiters - 1), lease.terms("closer"));
            chain(lab, lease, prefix, waiters - 1);
            Call closing = waitFor(prefix + 0, lease.terms("closer"), GIVE_UP.toMillis());
            return lab.medianOfRounds(() -> Lab.time(() -> {
                JsonObject refusal = http.post("acquire", closing).expect(409).json();
                expectCycle(refusal.objects("cycle").size(), waiters);
            }));
        }
    }

    private static double cycleByJava(Lab lab, int waiters) throws Exception {
        String prefix = Lab.newName();
        try (LockClient client = lab.holdfast.client().caching(false).build();
                HttpConnection http = lab.holdfast.connect();
                Calls.Lease lease = Calls.lease(http)) {
            Lock last = client.lock(prefix + (waiters - 1));
            last.lock();
            try {
                chain(lab, lease, prefix, waiters - 1);
                return lab.medianOfRounds(() ->
                        Lab.time(() -> expectCycle(cycleLength(client.lock(prefix + 0)), waiters)));
            } finally {
                last.unlock();
            }
        }
    }

    /** A timed wait would not do: it ends by itself, and so is never a deadlock. */
    private static int cycleLength(Lock closing) {
        CompletableFuture<Void> alarm = CompletableFuture.runAsync(
                Thread.currentThread()::interrupt,
                CompletableFuture.delayedExecutor(GIVE_UP.toSeconds(), TimeUnit.SECONDS));
        try {
            closing.lockInterruptibly();
            closing.unlock();
            return 0;
        } catch (DeadlockException refused) {
            return refused.cycle().size();
        } catch (InterruptedException gaveUp) {
            return 0;
        } finally {
            alarm.cancel(false);
        }
    }

    /** Owner i holds lock i, and waits for lock i + 1. */
    private static void chain(Lab lab, Calls.Lease lease, String prefix, int owners) throws IOException {
        Calls.batch(lease.http(), owners, i -> new Call.Acquire(prefix + i, lease.terms("owner-" + i), 0), 200);
        Calls.batch(
                lease.http(),
                owners,
                i -> waitFor(prefix + (i + 1), lease.terms("owner-" + i), Limits.MAX_WAIT_MS),
                202);
        lab.holdfast.processes().awaitQuiet(Duration.ofSeconds(2));
    }

    private static Call waitFor(String name, Terms terms, long waitMs) {
        return new Call.Acquire(List.of(name), false, terms, waitMs, false, true);
    }

    private static void expectCycle(int steps, int waiters) {
        if (steps == 0) {
            throw new LoadException("A cycle of " + waiters + " waiters was not reported as a deadlock");
        }
    }
}
