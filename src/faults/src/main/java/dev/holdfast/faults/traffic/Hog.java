package dev.holdfast.faults.traffic;

/** Never lets go, so that only the lock's time rules keep its line moving. */
record Hog(RestCaller caller, String lock) implements Workload {

    @Override
    public void round() throws InterruptedException {
        RestClaim claim = new RestClaim(caller.actor, lock);
        boolean held =
                caller.insist(claim.acquire(1_000, "ttlMs", RestClaim.TTL_MS)).ok();
        while (held) {
            Thread.sleep(RestClaim.TTL_MS / 4);
            held = caller.insist(claim.keepAlive()).ok();
        }
        caller.actor.pause(500);
    }
}
