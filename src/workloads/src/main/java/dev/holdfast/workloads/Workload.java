package dev.holdfast.workloads;

import dev.holdfast.workloads.Driver.Locker;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Threads that acquire and release as fast as they can.
 *
 * @param names how many locks they pick from at random, or {@link #EVERY_NAME_NEW}
 * @param plainRest whether it is meant for single HTTP calls, and not for a client library
 */
public record Workload(String id, String title, int clients, int threads, int names, boolean plainRest) {
    public static final int EVERY_NAME_NEW = 0;

    public static final Workload NEW_NAMES =
            new Workload("new-names", "64 threads on 4 clients, every name new", 4, 64, EVERY_NAME_NEW, false);
    public static final Workload EXISTING_NAMES =
            new Workload("existing-names", "64 threads on 4 clients, 10,000 existing names", 4, 64, 10_000, false);
    public static final Workload HOT_LOCK = new Workload("hot-lock", "16 clients on one lock", 16, 16, 1, false);
    public static final Workload ONE_THREAD =
            new Workload("one-thread", "One thread, every name new", 1, 1, EVERY_NAME_NEW, false);
    public static final Workload SAME_LOCK =
            new Workload("same-lock", "One thread, one lock again and again", 1, 1, 1, false);
    public static final Workload REST =
            new Workload("rest", "Plain REST, 64 connections, 10,000 existing names", 64, 64, 10_000, true);
    public static final Workload REST_HOT_LOCK =
            new Workload("rest-hot-lock", "Plain REST, 16 callers on one lock", 16, 16, 1, true);
    public static final Workload REST_ONE_CALLER =
            new Workload("rest-one-caller", "Plain REST, one caller, 10,000 existing names", 1, 1, 10_000, true);

    public static final List<Workload> ALL =
            List.of(NEW_NAMES, EXISTING_NAMES, HOT_LOCK, ONE_THREAD, SAME_LOCK, REST, REST_HOT_LOCK, REST_ONE_CALLER);

    /** For help texts, which have to be constants. */
    public static final String IDS =
            "new-names, existing-names, hot-lock, one-thread, same-lock, rest, rest-hot-lock, rest-one-caller";

    private static final int CREATING_THREADS = 32;
    /** Long enough for a caching client to fill its cache, after which it releases as often as it acquires. */
    private static final Duration LEAD_IN = Duration.ofMillis(500);

    /** Holds are otherwise too short for an overlap to be seen. */
    private static final int CYCLES_PER_LONG_HOLD = 256;

    private static final long LONG_HOLD_NANOS = 200_000;

    public Workload withNames(int count) {
        return new Workload(id, title, clients, threads, count, plainRest);
    }

    /** With this many callers, each a client of its own. */
    public Workload withCallers(int count) {
        return new Workload(id, title, count, count, names, plainRest);
    }

    /** On one contended lock, a cycle counts only if the lock came from another client. */
    public boolean countsHandOvers() {
        return names == 1 && clients > 1;
    }

    public String unit() {
        return countsHandOvers() ? "hand-overs" : "cycles";
    }

    /** What the names of existing locks start with; a number from 0 follows. */
    public static String existing(String prefix) {
        return prefix + "lock-";
    }

    /** Makes the locks that these workloads expect to exist. */
    public static void createLocks(List<Workload> workloads, Driver driver, String prefix) {
        int names = workloads.stream().mapToInt(Workload::names).max().orElse(0);
        int creators = Math.min(CREATING_THREADS, names);
        if (creators > 0) {
            try (Crew crew = new Crew(driver, 1, creators)) {
                Threads.forEach(
                        creators, names, (thread, lock) -> crew.locker(thread).create(existing(prefix) + lock));
            }
        }
    }

    /** Connects, starts the threads, and returns when they are under way. */
    public Load start(Driver driver, String prefix) {
        Crew crew = new Crew(driver, clients, threads);
        Load load = new Load(steps(crew, prefix), crew::close);
        try {
            load.measure(LEAD_IN);
            return load;
        } catch (LoadException e) {
            load.close();
            throw e;
        }
    }

    private List<Load.Step> steps(Crew crew, String prefix) {
        Exclusion exclusion = new Exclusion(names);
        String run = prefix + UUID.randomUUID().toString().substring(0, 8) + "-";
        return IntStream.range(0, threads)
                .<Load.Step>mapToObj(thread -> names == EVERY_NAME_NEW
                        ? new NewNames(crew.locker(thread), run + thread + "-")
                        : new ExistingNames(crew.locker(thread), crew.clientOf(thread), existing(prefix), exclusion))
                .toList();
    }

    private static final class NewNames implements Load.Step {
        private final Locker locker;
        private final String stem;
        private long next;

        NewNames(Locker locker, String stem) {
            this.locker = locker;
            this.stem = stem;
        }

        @Override
        public boolean run() throws Exception {
            locker.lock(stem + next++);
            locker.unlock();
            return true;
        }
    }

    private final class ExistingNames implements Load.Step {
        private final SplittableRandom random = new SplittableRandom();
        private final Locker locker;
        private final int client;
        private final String stem;
        private final String firstName;
        private final Exclusion exclusion;

        ExistingNames(Locker locker, int client, String stem, Exclusion exclusion) {
            this.locker = locker;
            this.client = client;
            this.stem = stem;
            this.exclusion = exclusion;
            firstName = stem + 0;
        }

        @Override
        public boolean run() throws Exception {
            int lock = names == 1 ? 0 : random.nextInt(names);
            String name = lock == 0 ? firstName : stem + lock;
            boolean handedOver = exclusion.enter(lock, name, client, locker.lock(name));
            if (threads > 1 && random.nextInt(CYCLES_PER_LONG_HOLD) == 0) {
                LockSupport.parkNanos(LONG_HOLD_NANOS);
            }
            exclusion.leave(lock);
            locker.unlock();
            return handedOver || !countsHandOvers();
        }
    }
}
