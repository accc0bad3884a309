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
            for (int renewals = 0; renewals < 2 && renewLate(claim, lease); renewals++) {
                caller.actor.pause(300);
                caller.send(claim.validate());
            }
        }
        caller.insist(() -> caller.record(claim.attempt(Op.RELEASE), node -> node.delete("leases/" + lease)));
    }

    /** From 1 to 256 ms early, because how long a commit takes depends on the fault of the moment. */
    private boolean renewLate(RestClaim claim, String lease) throws InterruptedException {
        double earlyMs = Math.pow(2, caller.actor.random().nextDouble(8));
        Actor.pauseUntil(claim.until() - (long) (earlyMs * 1e6));
        return caller.send(claim.renewLease(lease)).ok();
    }
}
