package dev.holdfast.core;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Orders one sequencer, or all the holders, to end. Its outcome lists them. */
public final class Evict extends Action.OnLock {
    private final @Nullable Long number;
    private final Sequencer.Eviction order;

    public Evict(String lock, @Nullable Long number, boolean now, String by) {
        super(lock);
        this.number = number;
        this.order = new Sequencer.Eviction(by, now, false);
    }

    @Override
    Outcome apply(Desk desk) {
        if (desk.lock.definition == null) {
            return Outcome.NO_SUCH_LOCK;
        }
        desk.vouch();
        List<Sequencer> targets = List.copyOf(desk.line.holders());
        if (number != null) {
            Sequencer named = desk.line.find(number);
            if (named == null) {
                return new Outcome.Refused(Outcome.Refusal.ENDED, "The lock has no live sequencer " + number);
            }
            targets = List.of(named);
        }
        List<Place> places = targets.stream().map(desk::place).toList();
        targets.forEach(target -> desk.put(target.withEviction(order)));
        return new Outcome.Standing(places);
    }
}
