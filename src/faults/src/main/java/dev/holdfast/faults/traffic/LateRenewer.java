package dev.holdfast.faults.traffic;

import dev.holdfast.faults.history.Op;

/** Renews a shared lease at its last moment, so that the renewal races with a waiter's node finding it expired. */
record LateRenewer(RestCaller caller, String lock) implements Workload {
    private static final long TTL_MS = 1_000;

    @Override
    public void round() throws InterruptedException {
        Answer made = caller.insist(() -> caller.other("", node -> node.post("leases", "ttlMs", TTL_MS)));
        if (!made.ok()) {
            return;
        }
        String lease = made.body().string("lease");
        RestClaim claim = new RestClaim(caller.actor, lock);
        if (caller.insist(claim.acquire(TTL_MS / 2, "lease", lease)).ok()) {
            for (int renewals = 0; renewals < 3 && renewLate(claim, lease); renewals++) {
                caller.send(claim.validate());
            }
        }
        caller.insist(() -> caller.record(claim.attempt(Op.RELEASE), node -> node.delete("leases/" + lease)));
    }

    /** Aims to be in flight at the expiry, by timing one renewal first: how long one takes depends on the faults. */
    private boolean renewLate(RestClaim claim, String lease) throws InterruptedException {
        long start = System.nanoTime();
        if (!caller.send(claim.renewLease(lease)).ok()) {
            return false;
        }
        long roundTrip = System.nanoTime() - start;
        Actor.pauseUntil(claim.until() - caller.actor.random().nextLong(roundTrip));
        return caller.send(claim.renewLease(lease)).ok();
    }
}
