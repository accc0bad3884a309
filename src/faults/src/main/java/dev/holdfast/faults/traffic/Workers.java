package dev.holdfast.faults.traffic;

import dev.holdfast.faults.history.Journal;
import dev.holdfast.faults.history.Op;
import dev.holdfast.faults.history.Outcome;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;

/** Runs workloads, each on a thread of its own. */
final class Workers {
    private final SplittableRandom random;
    private final Journal journal;
    private final List<Thread> threads = new ArrayList<>();
    private volatile boolean stopping;

    Workers(SplittableRandom random, Journal journal) {
        this.random = random;
        this.journal = journal;
    }

    void repeat(String name, int copies, Function<Actor, Workload> maker) {
        for (int copy = 1; copy <= copies; copy++) {
            once(copies == 1 ? name : name + "-" + copy, actor -> {
                Workload workload = maker.apply(actor);
                return () -> repeat(workload);
            });
        }
    }

    private void repeat(Workload workload) throws InterruptedException {
        try {
            while (!stopping) {
                workload.round();
            }
        } catch (InterruptedException stopped) {
            // A hold that this cuts short just expires.
        }
        Thread.interrupted();
        workload.finish();
    }

    void once(String name, Function<Actor, Workload> maker) {
        Actor actor = new Actor(name, random.split(), journal);
        Workload workload = maker.apply(actor);
        Thread thread = new Thread(() -> run(actor, workload), name);
        thread.setDaemon(true);
        threads.add(thread);
        thread.start();
    }

    /** A caller that dies fails the run, which would otherwise pass on less traffic than it claims. */
    private void run(Actor actor, Workload workload) {
        try {
            workload.round();
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException | AssertionError failure) {
            String where =
                    Arrays.stream(failure.getStackTrace()).limit(4).toList().toString();
            journal.add(actor.attempt(Op.OTHER, "", 0)
                    .detail(failure + " at " + where)
                    .end(Outcome.UNEXPECTED));
        }
    }

    void stop() throws InterruptedException {
        stopping = true;
        threads.forEach(Thread::interrupt);
        join();
    }

    void join() throws InterruptedException {
        for (Thread thread : threads) {
            thread.join();
        }
    }
}
