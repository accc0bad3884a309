package dev.holdfast.core;

/** Ends a hold. */
public final class Release extends Action.OnSequencer {
    public Release(Ticket ticket) {
        super(ticket);
    }

    @Override
    Outcome apply(Desk desk, Sequencer sequencer) {
        if (!sequencer.held()) {
            return new Outcome.Refused(
                    Outcome.Refusal.NOT_HELD, "The sequencer does not hold the lock yet; revoke gives up its place");
        }
        desk.end(sequencer, Ending.RELEASED, desk.now);
        return Outcome.DONE;
    }
}
