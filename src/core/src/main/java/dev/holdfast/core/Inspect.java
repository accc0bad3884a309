package dev.holdfast.core;

/** Describes a lock. */
public final class Inspect extends Action.OnLock {
    public Inspect(String lock) {
        super(lock);
    }

    @Override
    public boolean isNewWork() {
        return true;
    }

    @Override
    Outcome apply(Desk desk) {
        return desk.lock.definition == null ? Outcome.NO_SUCH_LOCK : describe(desk, false);
    }

    static Outcome.Described describe(Desk desk, boolean created) {
        desk.settle();
        return new Outcome.Described(
                desk.lock.name(),
                desk.settings(),
                desk.line.holders().stream().map(desk::place).toList(),
                desk.line.queue().stream().map(desk::place).toList(),
                desk.lock.nextNumber,
                desk.lock.delayedUntil > desk.now ? desk.lock.delayedUntil : 0,
                created);
    }
}
