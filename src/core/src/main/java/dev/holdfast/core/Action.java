package dev.holdfast.core;

import java.util.List;

/** The side of a command that only the rules see. */
abstract non-sealed class Action implements Command {
    private final List<String> locks;

    Action(List<String> locks) {
        this.locks = locks;
    }

    @Override
    public final List<String> locks() {
        return locks;
    }

    /** Acts on the locks, which are at rest and in the order of {@link #locks}. */
    abstract Outcome apply(List<Desk> desks);

    /** A command on one lock. */
    abstract static class OnLock extends Action {
        OnLock(String lock) {
            super(List.of(lock));
        }

        @Override
        final Outcome apply(List<Desk> desks) {
            return apply(desks.get(0));
        }

        abstract Outcome apply(Desk desk);
    }

    /** A command on the live sequencer that a token names. */
    abstract static class OnSequencer extends OnLock {
        final Ticket ticket;

        OnSequencer(Ticket ticket) {
            super(ticket.lock());
            this.ticket = ticket;
        }

        @Override
        final Outcome apply(Desk desk) {
            desk.vouch();
            Sequencer sequencer = desk.line.find(ticket);
            return sequencer == null ? Outcome.ENDED : apply(desk, sequencer);
        }

        abstract Outcome apply(Desk desk, Sequencer sequencer);
    }
}
