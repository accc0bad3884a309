package dev.holdfast.faults.traffic;

import dev.holdfast.faults.history.Family;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Two owners each hold one lock and wait for the other's. */
final class CycleMaker implements Workload {
    private static final long WAIT_MS = 6_000;
    private static final long TTL_MS = 7_000;

    private final RestCaller one;
    private final RestCaller other;
    private int next;

    CycleMaker(RestCaller caller) {
        one = caller;
        other = caller.helper();
    }

    @Override
    public void round() throws InterruptedException {
        // The pairs take turns, so that what a fault left on one has expired by its next use.
        List<String> locks = Family.CYCLE.locks();
        RestClaim left = new RestClaim(one.actor, locks.get(next++ % locks.size()));
        RestClaim right = new RestClaim(other.actor, locks.get(next++ % locks.size()));
        long cycle = one.actor.newClaim();
        if (one.insist(left.acquire(0, "ttlMs", TTL_MS, "owner", owner(left, cycle)))
                        .ok()
                && other.insist(right.acquire(0, "ttlMs", TTL_MS, "owner", owner(right, cycle)))
                        .ok()) {
            CompletableFuture<Void> helper = CompletableFuture.runAsync(
                    () -> cross(other, right, left.lock, cycle), work -> new Thread(work).start());
            cross(one, left, right.lock, cycle);
            helper.join();
        }
        one.actor.pause(1_000);
    }

    private static void cross(RestCaller caller, RestClaim held, String wanted, long cycle) {
        RestClaim claim = new RestClaim(caller.actor, wanted).inCycle(cycle);
        caller.send(
                claim.acquire(WAIT_MS, "ttlMs", RestClaim.TTL_MS, "owner", owner(held, cycle), "detectDeadlock", true));
        caller.send(held.release());
        if (claim.granted()) {
            caller.send(claim.release());
        }
    }

    private static String owner(RestClaim held, long cycle) {
        return held.lock + "#" + cycle;
    }
}
