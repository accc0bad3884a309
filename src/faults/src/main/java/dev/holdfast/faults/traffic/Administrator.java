package dev.holdfast.faults.traffic;

import dev.holdfast.faults.history.Family;
import dev.holdfast.faults.history.Op;
import dev.holdfast.protocol.JsonObject;
import java.util.List;

/** Evicts holders, deletes a lock and rotates the signing key. */
record Administrator(RestCaller caller) implements Workload {
    private static final List<Family> EVICTED =
            List.of(Family.PLAIN, Family.ASSERTED, Family.READ_WRITE, Family.SEMAPHORE);

    @Override
    public void round() throws InterruptedException {
        Actor actor = caller.actor;
        if (actor.chance(10)) {
            caller.other("", node -> node.post("rotate-key"));
        }
        String recycled = Family.RECYCLED.any(actor.random());
        caller.other(recycled, node -> node.delete("lock", "name", recycled));
        evictHolderOf(actor.pickLock(EVICTED));
        actor.pause(600);
    }

    private void evictHolderOf(String lock) {
        Actor actor = caller.actor;
        List<JsonObject> holders = caller.other(lock, node -> node.get("lock", "name", lock))
                .body()
                .objects("holders");
        if (!holders.isEmpty()) {
            JsonObject holder = actor.pick(holders);
            evict(caller, lock, holder.number("sequencer"), holder.number("fence"), actor.chance(40));
        }
    }

    static void evict(RestCaller caller, String lock, long sequencer, long fence, boolean now) {
        caller.record(
                caller.actor.attempt(now ? Op.EVICT_NOW : Op.EVICT, lock, 0).about(sequencer, fence),
                node -> node.post("evict", "lock", lock, "sequencer", sequencer, "now", now));
    }
}
