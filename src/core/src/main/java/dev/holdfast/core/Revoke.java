package dev.holdfast.core;

/** Gives up a sequencer, held or not. */
public final class Revoke extends Action.OnSequencer {
    public Revoke(Ticket ticket) {
        super(ticket);
    }

    @Override
    Outcome apply(Desk desk, Sequencer sequencer) {
        desk.end(sequencer, Ending.REVOKED, desk.now);
        return Outcome.DONE;
    }
}
