package dev.holdfast.core;

/** Does only what every command does: ends what has expired, and grants what can be granted. */
public final class Settle extends Action.OnLock {
    public Settle(String lock) {
        super(lock);
    }

    @Override
    Outcome apply(Desk desk) {
        return Outcome.DONE;
    }
}
