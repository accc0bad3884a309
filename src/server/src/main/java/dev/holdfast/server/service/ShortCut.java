package dev.holdfast.server.service;

import dev.holdfast.core.Command;
import dev.holdfast.core.Lease;
import dev.holdfast.server.store.LockingTransaction;
import dev.holdfast.server.store.StoredLock;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Picks the locks of a batch that can be decided from memory, without loading them first. */
final class ShortCut {
    /** A wrong guess that a name is new costs one round trip, and a right one saves four. */
    private static final double WORTH_GUESSING = 0.25;

    private static final double WEIGHT_OF_LATEST = 0.02;

    private final Memory memory;
    /** The recent share of names that were not remembered and turned out to be new. */
    private double newness = 1;

    ShortCut(Memory memory) {
        this.memory = memory;
    }

    /** The state to assume. A lock that it lacks takes the locked path, with all its jobs. */
    LockingTransaction.Loaded assume(List<Job> jobs, long now) {
        Map<String, StoredLock> locks = new HashMap<>(jobs.size() * 2);
        Map<Long, Lease> leases = new HashMap<>();
        Set<String> excluded = new HashSet<>();
        for (Job job : jobs) {
            Command command = job.command;
            String name = command.locks().get(0);
            // Each lock's guard passes or fails by itself, which would not do for a command that spans locks.
            if (command.locks().size() > 1 || (command.lease() != 0 && !addLive(command.lease(), leases, now))) {
                excluded.addAll(command.locks());
            } else if (!locks.containsKey(name) && !excluded.contains(name)) {
                StoredLock stored = memory.take(name);
                if (stored == null && command.mayCreate() && newness > WORTH_GUESSING) {
                    stored = StoredLock.absent(name, now - 1);
                }
                if (stored != null && addAllLive(stored.lock().line().leases(), leases, now)) {
                    locks.put(name, stored);
                } else {
                    excluded.add(name);
                }
            }
        }
        excluded.forEach(locks::remove);
        return new LockingTransaction.Loaded(now, now - 1, locks, Set.of(), leases);
    }

    /** Takes in whether a name that was not remembered had a row. */
    void learn(boolean wasNew) {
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
