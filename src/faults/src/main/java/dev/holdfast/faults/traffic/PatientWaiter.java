package dev.holdfast.faults.traffic;

import dev.holdfast.faults.history.Outcome;
import java.util.List;

/** Takes a place in line and keeps asking, so that a line that does not move shows. */
record PatientWaiter(Holding holding, List<String> locks, int mostAsks) implements Workload {
    private static final long WAIT_MS = 1_000;

    @Override
    public void round() throws InterruptedException {
        RestCaller caller = holding.caller();
        RestClaim claim = new RestClaim(caller.actor, caller.actor.pick(locks));
        if (!caller.insist(claim.enqueue()).ok()) {
            return;
        }
        Outcome outcome = Outcome.BUSY;
        for (int asks = 0; asks < mostAsks && outcome == Outcome.BUSY; asks++) {
            outcome = caller.insist(claim.ask(WAIT_MS)).outcome();
            caller.actor.pause(0);
        }
        if (outcome == Outcome.OK) {
            holding.workAndLetGo(claim);
        } else {
            caller.insist(claim.revoke());
        }
        caller.actor.pause(150);
    }

    @Override
    public void finish() {
        holding.counters().disconnect();
    }
}
