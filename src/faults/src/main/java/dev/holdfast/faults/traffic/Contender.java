package dev.holdfast.faults.traffic;

import java.util.List;

/** Tries for a lock, or waits for it briefly. Sometimes it vanishes with it. */
record Contender(Holding holding, List<String> locks, int vanishPercent) implements Workload {

    @Override
    public void round() throws InterruptedException {
        RestCaller caller = holding.caller();
        Actor actor = caller.actor;
        RestClaim claim = new RestClaim(actor, actor.pick(locks));
        caller.insist(claim.acquire(actor.chance(25) ? 0 : actor.random().nextInt(1_500), "ttlMs", RestClaim.TTL_MS));
        if (claim.granted() && !actor.chance(vanishPercent)) {
            holding.workAndLetGo(claim);
        }
        actor.pause(120);
    }

    @Override
    public void finish() {
        holding.counters().disconnect();
    }
}
