package dev.holdfast.server.service;

import dev.holdfast.core.Outcome;
import dev.holdfast.core.Watch;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The streams that follow a lock's holders. */
final class Watches {
    /** A holder, as far as a watcher can tell one from another. */
    private record Holder(long id, boolean evicted) {}

    /** Stands for what a new watcher has seen, and equals no real list of holders. */
    private static final List<Holder> NOTHING_YET = List.of(new Holder(0, false));

    private final Inbox inbox;
    private final Subscribers all;
    private final Map<String, Map<Subscriber.OfLock, List<Holder>>> byLock = new ConcurrentHashMap<>();

    Watches(Inbox inbox, Subscribers all) {
        this.inbox = inbox;
        this.all = all;
    }

    void open(String lock, Subscriber.OfLock subscriber) {
        all.add(subscriber, () -> add(lock, subscriber), () -> remove(lock, subscriber));
        changed(lock);
    }

    private void add(String lock, Subscriber.OfLock subscriber) {
        byLock.computeIfAbsent(lock, name -> new ConcurrentHashMap<>()).put(subscriber, NOTHING_YET);
    }

    private void remove(String lock, Subscriber.OfLock subscriber) {
        byLock.computeIfPresent(lock, (name, old) -> old.remove(subscriber) != null && old.isEmpty() ? null : old);
    }

    /** Looks at a lock, if it is watched here, and shows it to those who have not seen its present holders. */
    void changed(String lock) {
        Map<Subscriber.OfLock, List<Holder>> watchers = byLock.get(lock);
        if (watchers == null) {
            return;
        }
        // One who joins while the answer is on its way may already know better, and has a look of its own coming.
        List<Subscriber.OfLock> audience = List.copyOf(watchers.keySet());
        inbox.submit(new Watch(lock), answer -> {
            if (answer == null || !(answer.outcome() instanceof Outcome.Described described)) {
                audience.forEach(Subscriber::close);
                return;
            }
            List<Holder> holders = described.holders().stream()
                    .map(place ->
                            new Holder(place.sequencer().id(), place.sequencer().evicted()))
                    .toList();
            for (Subscriber.OfLock subscriber : audience) {
                List<Holder> seen = watchers.replace(subscriber, holders);
                if (seen != null && !seen.equals(holders)) {
                    subscriber.show(described);
                }
            }
        });
    }

    /** Keeps the other nodes publishing these locks' changes, and catches up on any that were missed. */
    void refreshAll() {
        byLock.keySet().forEach(this::changed);
    }
}
