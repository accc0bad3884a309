package dev.holdfast.client;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The claims that are held but not in use, longest idle first, and at most one for each name. */
final class IdleCache {
    /** Nobody is known to want such a lock, so its release can wait for a request to ride with. */
    private static final long UNHURRIED = 50 * Nanos.MILLISECOND;
    /** For this long after a recall, keeping the lock would most likely just make the next taker wait for another. */
    private static final long WANTED_FOR = Nanos.SECOND;

    private final Map<String, Claim> idle = new LinkedHashMap<>();
    private final Map<String, Long> recalledAt = new LinkedHashMap<>();
    private final int capacity;
    private final long idleTime;

    IdleCache(int capacity, long idleTime) {
        this.capacity = capacity;
        this.idleTime = idleTime;
    }

    @Nullable
    Claim take(String name) {
        return idle.remove(name);
    }

    void remove(Claim claim) {
        idle.remove(claim.names.get(0), claim);
    }

    void keep(Claim claim) {
        claim.idleSince = System.nanoTime();
        // Readers, or the holders of a semaphore, can have several claims on one name.
        if (idle.putIfAbsent(claim.names.get(0), claim) != null) {
            claim.end(UNHURRIED);
        } else if (idle.size() > capacity) {
            // Several at a time, as they then share one statement in the service's database.
            while (idle.size() > capacity - capacity / 16) {
                oldest().end(UNHURRIED);
            }
        }
    }

    void releaseStale() {
        while (!idle.isEmpty() && Nanos.passed(oldest().idleSince + idleTime)) {
            oldest().end(UNHURRIED);
        }
    }

    void releaseAll() {
        while (!idle.isEmpty()) {
            oldest().end(UNHURRIED);
        }
    }

    /** Releases the lock, if it is idle here, ahead of the acquire that is about to be sent. */
    void makeWayFor(String name) {
        Claim claim = take(name);
        if (claim != null) {
            claim.end(UNHURRIED);
        }
    }

    void noteWantedElsewhere(String name) {
        recalledAt.remove(name);
        recalledAt.put(name, System.nanoTime());
        if (recalledAt.size() > capacity) {
            recalledAt.remove(recalledAt.keySet().iterator().next());
        }
    }

    boolean isWantedElsewhere(String name) {
        Long last = recalledAt.get(name);
        return last != null && !Nanos.passed(last + WANTED_FOR);
    }

    private Claim oldest() {
        return idle.values().iterator().next();
    }
}
