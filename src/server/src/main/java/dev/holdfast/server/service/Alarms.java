package dev.holdfast.server.service;

import dev.holdfast.core.Micros;
import dev.holdfast.core.Settle;
import dev.holdfast.server.store.DatabaseClock;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;

/** Looks at a lock the moment it is due, rather than at the timer's next sweep. For the committer's thread alone. */
final class Alarms {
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

    /** An earlier alarm is left to ring, as a look too many costs less than resetting it at each hand-over. */
    void set(String lock, long dueAt) {
        Alarm old = dueAt == Micros.NEVER ? null : byLock.get(lock);
        if (dueAt == Micros.NEVER || (old != null && old.dueAt <= dueAt)) {
            return;
        }
        if (old != null) {
            old.timer.cancel(false);
        }
        byLock.put(
                lock, new Alarm(dueAt, threads.after(clock.nanosUntil(dueAt), () -> inbox.execute(() -> ring(lock)))));
    }

    private void ring(String lock) {
        byLock.remove(lock);
        inbox.submit(new Settle(lock));
    }
}
