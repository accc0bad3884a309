package dev.holdfast.server.service;

import dev.holdfast.core.Micros;
import dev.holdfast.core.Settle;
import dev.holdfast.server.store.DatabaseClock;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;

/** Looks at a lock the moment it is due, rather than at the timer's next sweep. For the committer alone. */
final class Alarms {
    private static final long KEEP_UNUSED_MS = 2_000;

    private record Alarm(long dueAt, Future<?> timer) {}

    private final Inbox inbox;
    private final Threads threads;
    private final DatabaseClock clock;
    private final Map<String, Alarm> byLock = new HashMap<>();

    Alarms(Inbox inbox, Threads threads, DatabaseClock clock) {
        this.inbox = inbox;
        this.threads = threads;
        this.clock = clock;
    }

    /** An alarm that is early is left to ring, as a look too many costs less than resetting it at each hand-over. */
    void set(String lock, long dueAt) {
        Alarm old = byLock.get(lock);
        if (old != null) {
            boolean isFarAndUseless = dueAt == Micros.NEVER && old.dueAt > Micros.after(clock.now(), KEEP_UNUSED_MS);
            if (old.dueAt <= dueAt && !isFarAndUseless) {
                return;
            }
            old.timer.cancel(false);
            byLock.remove(lock);
        }
        if (dueAt != Micros.NEVER) {
            Future<?> timer = threads.after(clock.nanosUntil(dueAt), () -> inbox.execute(() -> ring(lock)));
            byLock.put(lock, new Alarm(dueAt, timer));
        }
    }

    private void ring(String lock) {
        byLock.remove(lock);
        inbox.submit(new Settle(lock));
    }
}
