package dev.holdfast.faults.traffic;

import dev.holdfast.faults.history.Family;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/**
 * Takes locks at a steady rate and asks after each some seconds later. Other holds expire during a failover, which would
 * hide a commit that it lost.
 */
final class Keeper implements Workload {
    private static final long TTL_MS = 120_000;
    private static final int KEPT = 200;
    private static final int CHECKED_AT_ONCE = 50;

    private final RestCaller caller;
    private final List<String> locks;
    private final Queue<RestClaim> kept = new ArrayDeque<>();
    private int next;

    Keeper(RestCaller caller, List<String> locks) {
        this.caller = caller;
        this.locks = locks;
    }

    @Override
    public void round() throws InterruptedException {
        RestClaim claim = new RestClaim(caller.actor, locks.get(next++ % locks.size()));
        if (caller.insist(claim.acquire(0, "ttlMs", TTL_MS)).ok()) {
            kept.add(claim);
        }
        if (kept.size() >= KEPT) {
            checkAndRelease(CHECKED_AT_ONCE);
        }
        caller.actor.pause(60);
    }

    private void checkAndRelease(int count) throws InterruptedException {
        List<RestClaim> claims = new ArrayList<>();
        while (claims.size() < count) {
            claims.add(kept.remove());
        }
        caller.insistOnBatch(claims.stream().map(RestClaim::validate).toList());
        caller.insistOnBatch(claims.stream().map(RestClaim::release).toList());
    }

    @Override
    public void finish() throws InterruptedException {
        checkAndRelease(kept.size());
    }

    /** One of so many equal shares of the family. */
    static List<String> share(int index, int shares) {
        int size = Family.KEPT.locks().size() / shares;
        return Family.KEPT.locks().subList(index * size, (index + 1) * size);
    }
}
