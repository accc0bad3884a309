package dev.holdfast.core;

/** Makes the event of a grant whose reply may have reached nobody, if the hold still lasts. */
public final class Announce extends Action.OnLock {
    private final Ticket ticket;

    public Announce(Ticket ticket) {
        super(ticket.lock());
        this.ticket = ticket;
    }

    @Override
    Outcome apply(Desk desk) {
        Sequencer sequencer = desk.line.find(ticket);
        if (sequencer != null && sequencer.held() && !sequencer.evicted()) {
            desk.tell(Event.Kind.GRANTED, sequencer);
        }
        return Outcome.DONE;
    }
}
