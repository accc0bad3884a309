package dev.holdfast.faults.traffic;

import dev.holdfast.faults.history.Family;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Takes two or three locks at once, named in any order. */
record GroupTaker(RestCaller caller) implements Workload {

    @Override
    public void round() throws InterruptedException {
        Actor actor = caller.actor;
        List<String> locks = new ArrayList<>(Family.GROUP.locks());
        Collections.shuffle(locks, new Random(actor.random().nextLong()));
        Step acquire =
                RestClaim.acquireAll(actor, locks.subList(0, actor.random().nextInt(2, 4)), 2_000);
        if (caller.insist(acquire).ok()) {
            actor.pause(20);
            caller.insistOnBatch(
                    acquire.claims().stream().map(RestClaim::release).toList());
        }
        actor.pause(100);
    }
}
