package dev.holdfast.faults.traffic;

import dev.holdfast.faults.history.Family;

/** Abandons a lock and then waits for it in one long call, which nothing but the service's own timer can end. */
record LonelyWaiter(RestCaller caller) implements Workload {
    private static final long WAIT_MS = 20_000;

    @Override
    public void round() throws InterruptedException {
        RestClaim claim = new RestClaim(caller.actor, Family.LONELY.locks().get(0));
        caller.insist(claim.acquire(WAIT_MS, "ttlMs", RestClaim.TTL_MS));
        caller.actor.pause(100);
    }
}
