package dev.holdfast.core;

import java.util.List;

/** Renews a sequencer and asks for the lock with it. */
public final class LockWith extends Renewal {
    private final long waitMs;

    public LockWith(Ticket ticket, long waitMs) {
        super(ticket, null);
        this.waitMs = waitMs;
    }

    @Override
    public boolean mayWait() {
        return waitMs > 0;
    }

    @Override
    Outcome renewed(Desk desk, Sequencer sequencer) {
        if (sequencer.claim().group() != 0 && !sequencer.held()) {
            return new Outcome.Refused(
                    Outcome.Refusal.CLAIM_MISMATCH, "This sequencer waits with other locks; repeat that acquire");
        }
        return Await.ask(List.of(desk), List.of(desk.put(sequencer.keepingPlace())), waitMs);
    }
}
