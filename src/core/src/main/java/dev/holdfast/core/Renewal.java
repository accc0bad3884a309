package dev.holdfast.core;

import dev.holdfast.core.Outcome.Refusal;
import org.jspecify.annotations.Nullable;

/** A command that renews a sequencer by its confirmation code. */
abstract class Renewal extends Action.OnSequencer {
    private final @Nullable Long ttlMs;

    Renewal(Ticket ticket, @Nullable Long ttlMs) {
        super(ticket);
        this.ttlMs = ttlMs;
    }

    abstract Outcome renewed(Desk desk, Sequencer sequencer);

    @Override
    final Outcome apply(Desk desk, Sequencer sequencer) {
        Sequencer.Life life = sequencer.life();
        if (sequencer.evicted()) {
            return Outcome.EVICTED;
        }
        // The code before the current one still renews, because the reply that replaced it may have been lost.
        if (ticket.code() < life.code() - 1) {
            return new Outcome.Refused(Refusal.SUPERSEDED, "A newer token has replaced this one; use the newest");
        }
        Sequencer.Life recoded = new Sequencer.Life(life.ttlMs(), life.expiresAt(), ticket.code() + 1);
        return renewed(desk, extend(desk, sequencer.withLife(recoded), ttlMs));
    }

    /** Moves a sequencer's own expiry later, never earlier. One on a shared lease is renewed only with that lease. */
    static Sequencer extend(Desk desk, Sequencer sequencer, @Nullable Long ttlMs) {
        if (sequencer.onLease()) {
            return desk.put(sequencer);
        }
        Sequencer.Life life = sequencer.life();
        long ttl = ttlMs == null ? life.ttlMs() : ttlMs;
        long wanted = Math.min(Micros.after(desk.now, ttl), Recalls.renewalLimit(desk, sequencer));
        return desk.put(sequencer.withLife(new Sequencer.Life(ttl, Math.max(life.expiresAt(), wanted), life.code())));
    }
}
