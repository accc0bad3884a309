package dev.holdfast.core;

import java.util.List;

/** Lists a lease's sequencers on one lock, for that lease's event stream. */
public final class Survey extends Action.OnLock {
    private final long lease;

    public Survey(String lock, long lease) {
        super(lock);
        this.lease = lease;
    }

    @Override
    Outcome apply(Desk desk) {
        List<Place> places = desk.line.all().stream()
                .filter(sequencer -> sequencer.claim().lease() == lease)
                .map(desk::place)
                .toList();
        if (!places.isEmpty()) {
            desk.vouch();
        }
        return new Outcome.Standing(places);
    }
}
