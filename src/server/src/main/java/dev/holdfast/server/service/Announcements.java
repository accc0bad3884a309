package dev.holdfast.server.service;

import dev.holdfast.core.Announce;
import dev.holdfast.core.Lock;
import dev.holdfast.core.Place;
import dev.holdfast.core.Sequencer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;

/**
 * Sends the {@code granted} event for grants that were answered at once. The reply may have reached nobody, as with a
 * delayed duplicate, and the lease would then renew the hold for ever. A batch's grants are announced only if they
 * last a while, which spares the many that do not. For the committer alone.
 */
final class Announcements {
    private static final long DELAY_NANOS = TimeUnit.MILLISECONDS.toNanos(1_500);
    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private record Entry(Place place, long dueNanos) {}

    private final Inbox inbox;
    private final Threads threads;
    private final Memory memory;
    private final Deque<Entry> pending = new ArrayDeque<>();

    Announcements(Inbox inbox, Threads threads, Memory memory) {
        this.inbox = inbox;
        this.threads = threads;
        this.memory = memory;
    }

    void add(Place place, boolean atOnce) {
        if (!place.sequencer().onLease() || !place.sequencer().held()) {
            return;
        }
        if (atOnce) {
            inbox.submit(new Announce(place.ticket()));
            return;
        }
        if (pending.isEmpty()) {
            tickSoon();
        }
        pending.add(new Entry(place, System.nanoTime() + DELAY_NANOS));
    }

    private void tick() {
        long now = System.nanoTime();
        while (!pending.isEmpty() && pending.element().dueNanos - now <= 0) {
            Place place = pending.remove().place;
            if (mayStillHold(place)) {
                inbox.submit(new Announce(place.ticket()));
            }
        }
        if (!pending.isEmpty()) {
            tickSoon();
        }
    }

    private boolean mayStillHold(Place place) {
        Lock lock = memory.peek(place.lock());
        Sequencer found =
                lock == null ? null : lock.line().find(place.sequencer().number());
        return lock == null || (found != null && found.id() == place.sequencer().id());
    }

    private void tickSoon() {
        threads.after(TICK_NANOS, () -> inbox.execute(this::tick));
    }
}
