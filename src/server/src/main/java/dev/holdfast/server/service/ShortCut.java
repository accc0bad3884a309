package dev.holdfast.server.service;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.holdfast.core.Command;
import dev.holdfast.core.Lease;
import dev.holdfast.server.store.DatabaseClock;
import dev.holdfast.server.store.Loaded;
import dev.holdfast.server.store.LockStore;
import dev.holdfast.server.store.StoredLock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds a state to assume for a batch's locks without locking their rows: remembered, guessed to be new, or read. */
final class ShortCut {
    /** A wrong guess that a name is new costs about twice what a right one saves. */
    private static final double WORTH_GUESSING = 0.7;

    private static final double WEIGHT_OF_LATEST = 0.02;

    private final Memory memory;
    private final LockStore store;
    private final DatabaseClock clock;
    /** Locks that someone has locked or guards. Only the locked path sees that, and does not wait for them. */
    private final Cache<String, Boolean> avoided = Caffeine.newBuilder()
            .maximumSize(100_000)
            .expireAfterWrite(Duration.ofMinutes(1))
            .executor(Runnable::run)
            .build();

    private final Staleness staleness = new Staleness();
    private final List<String> guessedNew = new ArrayList<>();
    /** The recent share of names that were not remembered and turned out to be new. */
    private double newness = 1;

    ShortCut(Memory memory, LockStore store, DatabaseClock clock) {
        this.memory = memory;
        this.store = store;
        this.clock = clock;
    }

    /** The state to assume. A lock that it lacks takes the locked path, with all its jobs. */
    Loaded assume(List<Job> jobs, boolean mayGuess) {
        Set<String> excluded = new HashSet<>();
        boolean anyAvoided = avoided.estimatedSize() > 0;
        for (Job job : jobs) {
            List<String> names = job.command.locks();
            // Each lock's guard passes or fails by itself, which would not do for a command that spans locks.
            if (names.size() > 1 || (anyAvoided && avoided.getIfPresent(names.get(0)) != null)) {
                excluded.addAll(names);
            }
        }
        long fenceFloor = clock.now();
        Map<String, StoredLock> locks = find(jobs, excluded, mayGuess && newness > WORTH_GUESSING, fenceFloor);

        long now = Math.max(fenceFloor + 1, clock.now());
        Map<Long, Lease> leases = new HashMap<>();
        locks.values().removeIf(stored -> !addAllLive(stored.lock().line().leases(), leases, now));
        for (Job job : jobs) {
            if (job.command.lease() != 0 && !addLive(job.command.lease(), leases, now)) {
                job.command.locks().forEach(locks::remove);
            }
        }
        return new Loaded(now, fenceFloor, locks, Set.of(), leases);
    }

    private Map<String, StoredLock> find(List<Job> jobs, Set<String> excluded, boolean guess, long fenceFloor) {
        Map<String, StoredLock> locks = new HashMap<>(jobs.size() * 2);
        Map<String, Command> unknown = new HashMap<>();
        Map<String, @Nullable StoredLock> doubted = new HashMap<>();
        guessedNew.clear();
        for (Job job : jobs) {
            String name = job.command.locks().get(0);
            if (excluded.contains(name) || locks.containsKey(name)) {
                continue;
            }
            StoredLock remembered = memory.take(name);
            boolean isDoubted = staleness.isLikely(name);
            locks.put(name, remembered == null || isDoubted ? StoredLock.absent(name, fenceFloor) : remembered);
            if (isDoubted) {
                doubted.put(name, remembered);
            } else if (remembered == null && guess && job.command.mayCreate()) {
                guessedNew.add(name);
            } else if (remembered == null) {
                unknown.put(name, job.command);
            }
        }
        if (!unknown.isEmpty() || !doubted.isEmpty()) {
            locks.putAll(read(unknown, doubted));
        }
        return locks;
    }

    /** Also learns how good the guesses would have been. */
    private Map<String, StoredLock> read(Map<String, Command> unknown, Map<String, @Nullable StoredLock> doubted) {
        List<String> names = new ArrayList<>(unknown.keySet());
        names.addAll(doubted.keySet());
        Map<String, StoredLock> read = store.read(names);
        unknown.forEach((name, command) -> {
            if (command.mayCreate()) {
                learn(!read.containsKey(name));
            }
        });
        doubted.forEach((name, remembered) -> {
            StoredLock present = read.get(name);
            if (present == null || (remembered != null && remembered.hasVersionOf(present))) {
                staleness.foundFresh(name);
            } else {
                staleness.foundStale(name);
            }
        });
        return read;
    }

    /** Takes in which locks of the last assumed state the write refused. */
    void refused(Set<String> names) {
        guessedNew.forEach(name -> learn(!names.contains(name)));
        Set<String> stale = new HashSet<>(names);
        guessedNew.forEach(stale::remove);
        stale.forEach(staleness::foundStale);
    }

    /** Takes in what the locked path found of these locks. */
    void loaded(Set<String> wanted, Loaded found) {
        for (String name : wanted) {
            if (found.locks().containsKey(name) && !found.guarded().contains(name)) {
                avoided.invalidate(name);
            } else {
                avoid(name);
            }
        }
    }

    void avoid(String name) {
        avoided.put(name, true);
    }

    private void learn(boolean wasNew) {
        newness += ((wasNew ? 1 : 0) - newness) * WEIGHT_OF_LATEST;
    }

    private boolean addAllLive(Set<Long> ids, Map<Long, Lease> leases, long now) {
        for (long id : ids) {
            if (!addLive(id, leases, now)) {
                return false;
            }
        }
        return true;
    }

    private boolean addLive(long id, Map<Long, Lease> leases, long now) {
        if (!leases.containsKey(id)) {
            Lease lease = memory.lease(id);
            if (lease == null || lease.expiresAt() <= now) {
                return false;
            }
            leases.put(id, lease);
        }
        return true;
    }
}
