package dev.holdfast.faults.traffic;

import dev.holdfast.faults.history.Family;
import java.util.List;

/** Holds one lock while it waits for a later one, which makes chains of waiters but never a cycle. */
record OrderedTaker(RestCaller caller) implements Workload {

    @Override
    public void round() throws InterruptedException {
        Actor actor = caller.actor;
        List<String> locks = Family.ORDERED.locks();
        int first = actor.random().nextInt(locks.size() - 1);
        RestClaim outer = new RestClaim(actor, locks.get(first));
        RestClaim inner = new RestClaim(actor, locks.get(actor.random().nextInt(first + 1, locks.size())));
        String owner = Long.toHexString(actor.newClaim());
        if (caller.insist(outer.acquire(1_000, "ttlMs", RestClaim.TTL_MS, "owner", owner))
                .ok()) {
            caller.insist(inner.acquire(1_000, "ttlMs", RestClaim.TTL_MS, "owner", owner, "detectDeadlock", true));
            if (inner.granted()) {
                // At times long enough for the deadlock search to look at those who wait behind it.
                actor.pause(actor.chance(20) ? 900 : 50);
                caller.insist(inner.release());
            }
            caller.insist(outer.release());
        }
        actor.pause(100);
    }
}
