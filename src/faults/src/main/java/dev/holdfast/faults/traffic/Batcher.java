package dev.holdfast.faults.traffic;

import dev.holdfast.faults.history.Family;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Makes most of a run's calls: tries many locks in one request, uses them in a second, and releases them in a third. */
record Batcher(RestCaller caller) implements Workload {
    private static final int SIZE = 100;

    @Override
    public void round() throws InterruptedException {
        Actor actor = caller.actor;
        List<RestClaim> claims = Stream.generate(() -> new RestClaim(actor, Family.BULK.any(actor.random())))
                .limit(SIZE)
                .toList();
        caller.insistOnBatch(claims.stream()
                .map(claim -> claim.acquire(0, "ttlMs", RestClaim.TTL_MS))
                .toList());
        List<Step> uses = new ArrayList<>();
        List<Step> releases = new ArrayList<>();
        for (RestClaim claim : claims) {
            if (claim.granted()) {
                uses.add(actor.chance(50) ? claim.keepAlive() : claim.validate());
                releases.add(claim.release());
            }
        }
        caller.batch(uses);
        caller.insistOnBatch(releases);
        actor.pause(80);
    }
}
