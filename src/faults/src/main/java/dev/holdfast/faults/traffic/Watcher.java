package dev.holdfast.faults.traffic;

import dev.holdfast.faults.history.Attempt;
import dev.holdfast.faults.history.Family;
import dev.holdfast.faults.history.Op;
import dev.holdfast.faults.history.Outcome;
import dev.holdfast.protocol.LineEntry;
import dev.holdfast.protocol.LockInfo;
import dev.holdfast.protocol.Mode;
import dev.holdfast.testkit.EventStream;
import java.util.List;
import java.util.concurrent.CompletionException;

/** Watches a busy lock for a while, and records the holders that it was shown. */
record Watcher(RestCaller caller) implements Workload {
    private static final List<Family> WATCHED = List.of(Family.PLAIN, Family.READ_WRITE, Family.SEMAPHORE);

    @Override
    public void round() throws InterruptedException {
        Actor actor = caller.actor;
        String lock = actor.pickLock(WATCHED);
        long opened = System.nanoTime();
        Attempt opening = actor.attempt(Op.OTHER, lock, 0);
        EventStream stream;
        try {
            stream = caller.anyNode().events("watch", "name", lock);
        } catch (CompletionException | AssertionError refused) {
            actor.journal().add(opening.detail(refused.toString()).end(Outcome.UNKNOWN));
            actor.pause(300);
            return;
        }
        try (stream) {
            actor.journal().add(opening.end(Outcome.OK));
            actor.pause(2_000);
            record(lock, opened, stream.all());
        }
    }

    private void record(String lock, long opened, List<EventStream.Event> bodies) {
        Actor actor = caller.actor;
        long stream = actor.newClaim();
        for (int i = 0; i < bodies.size(); i++) {
            for (LineEntry holder : LockInfo.read(bodies.get(i).data()).holders()) {
                Long fence = holder.fence();
                if (fence != null && !holder.evicted()) {
                    actor.journal()
                            .add(new Attempt(actor.name(), Op.WATCHED, lock, stream, opened)
                                    .shared(holder.mode() == Mode.SHARED)
                                    .about(holder.sequencer(), fence)
                                    .value(i + 1)
                                    .end(Outcome.OK));
                }
            }
        }
    }
}
