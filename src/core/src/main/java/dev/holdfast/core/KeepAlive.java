package dev.holdfast.core;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Renews a sequencer, held or not. */
public final class KeepAlive extends Renewal {
    public KeepAlive(Ticket ticket, @Nullable Long ttlMs) {
        super(ticket, ttlMs);
    }

    @Override
    Outcome renewed(Desk desk, Sequencer sequencer) {
        return new Outcome.Standing(List.of(desk.place(sequencer)));
    }
}
