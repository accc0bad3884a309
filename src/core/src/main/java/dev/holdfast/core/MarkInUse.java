package dev.holdfast.core;

import org.jspecify.annotations.Nullable;

/** A caching client's answer that a recalled lock is being used, so that tries need not wait for it. */
public final class MarkInUse extends Action.OnSequencer {
    private final @Nullable String owner;

    /** The owner, if given, replaces the one that first took the lock: another thread may be using it now. */
    public MarkInUse(Ticket ticket, @Nullable String owner) {
        super(ticket);
        this.owner = owner;
    }

    @Override
    Outcome apply(Desk desk, Sequencer sequencer) {
        Sequencer.Grant grant = sequencer.grant();
        if (grant == null) {
            return new Outcome.Refused(Outcome.Refusal.NOT_HELD, "The sequencer does not hold the lock yet");
        }
        desk.put(sequencer
                .withClaim(owner == null ? sequencer.claim() : sequencer.claim().withOwner(owner))
                .withGrant(new Sequencer.Grant(grant.fence(), grant.at(), grant.recalledAt(), true)));
        return Outcome.DONE;
    }
}
