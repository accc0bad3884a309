package dev.holdfast.core;

import org.jspecify.annotations.Nullable;

/**
 * A sequencer as it stood when a command ran.
 *
 * @param expiresAt when it ends if nothing happens
 * @param position from 1 in the queue, or 0 for a holder
 * @param maxHoldMs the lock's limit on a hold, if it has one
 */
public record Place(
        String lock,
        Sequencer sequencer,
        long expiresAt,
        int position,
        @Nullable Long maxHoldMs) {

    /** The expiry that its client may count on. A waiter's is lower, because a grant starts its time anew. */
    public long promisedExpiry() {
        return Math.min(expiresAt, sequencer.life().expiresAt());
    }

    public boolean recalled() {
        Sequencer.Grant grant = sequencer.grant();
        return grant != null && grant.recalledAt() != 0;
    }

    public Ticket ticket() {
        Sequencer.Grant grant = sequencer.grant();
        return new Ticket(
                lock,
                sequencer.clientId(),
                sequencer.number(),
                sequencer.id(),
                sequencer.life().code(),
                grant == null ? 0 : grant.fence(),
                promisedExpiry());
    }
}
