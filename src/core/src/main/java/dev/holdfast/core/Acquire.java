package dev.holdfast.core;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a sequencer for each lock and asks for them, all or none. */
public final class Acquire extends Joining {
    private final long waitMs;

    public Acquire(List<String> locks, Claim claim, @Nullable Long ttlMs, long waitMs) {
        super(locks, claim, ttlMs, false);
        this.waitMs = waitMs;
    }

    @Override
    public boolean mayWait() {
        return waitMs > 0;
    }

    @Override
    Outcome joined(List<Desk> desks, List<Sequencer> sequencers) {
        return Await.ask(desks, sequencers, waitMs);
    }
}
