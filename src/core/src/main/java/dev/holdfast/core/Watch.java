package dev.holdfast.core;

/** Describes a lock, even an unknown one, and has its changes of holder published for a while. */
public final class Watch extends Action.OnLock {
    /** A watcher repeats the command well within this time. */
    public static final long LASTS_MS = 60_000;

    public Watch(String lock) {
        super(lock);
    }

    @Override
    Outcome apply(Desk desk) {
        if (desk.lock.watchedUntil < Micros.after(desk.now, LASTS_MS * 2 / 3)) {
            desk.lock.watchedUntil = Micros.after(desk.now, LASTS_MS);
        }
        return Inspect.describe(desk, false);
    }
}
