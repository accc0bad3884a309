package dev.holdfast.core;

import dev.holdfast.core.Outcome.Refusal;
import dev.holdfast.core.Outcome.Refused;
import java.util.List;

/** Asks whether a token was issued during a hold that still lasts. An exclusive hold also allows shared use. */
public final class Validate extends Action.OnLock {
    private final Ticket ticket;
    private final boolean shared;

    public Validate(Ticket ticket, boolean shared) {
        super(ticket.lock());
        this.ticket = ticket;
        this.shared = shared;
    }

    @Override
    public boolean isNewWork() {
        return true;
    }

    @Override
    Outcome apply(Desk desk) {
        Sequencer sequencer = desk.line.find(ticket);
        boolean live = sequencer != null && !sequencer.evicted();
        if (!live && ticket.expiresAt() <= desk.now) {
            return new Refused(Refusal.EXPIRED, "The token has expired");
        }
        Sequencer.Grant grant = sequencer == null ? null : sequencer.grant();
        if (sequencer == null || !live || grant == null || grant.fence() != ticket.fence()) {
            return new Refused(Refusal.NOT_HELD, "The token is not from a hold that still lasts");
        }
        if (sequencer.shared() && !shared) {
            return new Refused(Refusal.WRONG_MODE, "The lock is held shared, not exclusive");
        }
        return new Outcome.Standing(List.of(desk.place(sequencer)));
    }
}
