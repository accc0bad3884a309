package dev.holdfast.faults.traffic;

/** What a REST caller does once it has a lock. Now and then it behaves as badly as real programs do. */
record Holding(RestCaller caller, GuardedCounters counters) {

    void workAndLetGo(RestClaim claim) throws InterruptedException {
        Actor actor = caller.actor;
        boolean stalls = actor.random().nextInt(250) == 0;
        if (stalls && actor.chance(50)) {
            Actor.pauseUntil(claim.until() + 100_000_000);
        }
        long workMs = stalls && actor.chance(50)
                ? RestClaim.TTL_MS + 200
                : actor.random().nextInt(8);
        counters.increment(claim.lock, claim.fence(), workMs, claim::attempt);
        if (actor.chance(20)) {
            caller.insist(claim.keepAlive());
        }
        if (actor.chance(20)) {
            caller.send(claim.validate());
        }
        caller.insist(actor.chance(90) ? claim.release() : claim.revoke());
        if (actor.chance(15)) {
            useAfterRelease(claim);
        }
    }

    private void useAfterRelease(RestClaim claim) throws InterruptedException {
        switch (caller.actor.random().nextInt(3)) {
            case 0 -> caller.send(claim.validate());
            case 1 -> caller.send(claim.keepAlive());
            default -> counters.increment(claim.lock, claim.fence(), 0, claim::attempt);
        }
    }
}
