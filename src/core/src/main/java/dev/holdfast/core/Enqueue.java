package dev.holdfast.core;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a place in line without asking for the lock. */
public final class Enqueue extends Joining {
    public Enqueue(String lock, Claim claim, @Nullable Long ttlMs) {
        super(List.of(lock), claim, ttlMs, true);
    }

    @Override
    Outcome joined(List<Desk> desks, List<Sequencer> sequencers) {
        return new Outcome.Standing(List.of(desks.get(0).place(sequencers.get(0))));
    }
}
