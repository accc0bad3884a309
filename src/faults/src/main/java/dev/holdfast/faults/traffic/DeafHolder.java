package dev.holdfast.faults.traffic;

import dev.holdfast.faults.history.Family;

/**
 * Is evicted as soon as it is granted, and never hears of it, so it relies on the hold for all its time. Its next round
 * is the rival that must wait for that time.
 */
record DeafHolder(RestCaller caller, RestCaller administrator) implements Workload {

    @Override
    public void round() throws InterruptedException {
        String lock = Family.EVICTED.any(caller.actor.random());
        RestClaim claim = new RestClaim(caller.actor, lock);
        caller.insist(claim.acquire(2 * RestClaim.TTL_MS, "ttlMs", RestClaim.TTL_MS));
        if (claim.granted()) {
            Administrator.evict(administrator, lock, claim.sequencer(), claim.fence(), false);
        }
        caller.actor.pause(100);
    }
}
