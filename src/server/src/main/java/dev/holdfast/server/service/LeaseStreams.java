package dev.holdfast.server.service;

import dev.holdfast.core.Ending;
import dev.holdfast.core.Lease;
import dev.holdfast.core.Micros;
import dev.holdfast.core.Outcome;
import dev.holdfast.core.Place;
import dev.holdfast.core.Settle;
import dev.holdfast.core.Survey;
import dev.holdfast.server.store.DatabaseClock;
import dev.holdfast.server.store.Hint;
import dev.holdfast.server.store.LeaseStore;
import dev.holdfast.server.store.StoreException;
import java.lang.System.Logger.Level;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The event streams of leases. Whatever they say comes from stored state, so a new one misses nothing. */
final class LeaseStreams {
    private static final System.Logger LOG = System.getLogger(LeaseStreams.class.getName());
    /** How soon a lease that another node deleted is noticed. */
    private static final long LOOK_EVERY_MS = 1_000;
    /** Time for the losses that another node decided to arrive, before an ended lease's streams close. */
    private static final long LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private static final int RETELL_AFTER_LEASES = 10;
    private static final long RETELL_AT_LEAST_EVERY_MS = 300_000;

    private static final class Followed {
        final List<Subscriber.OfLease> subscribers = new CopyOnWriteArrayList<>();
        volatile long lookAt;
        long warnedOf;
        long toldAt;

        Followed(long now) {
            toldAt = now;
        }
    }

    private final Inbox inbox;
    private final Threads threads;
    private final DatabaseClock clock;
    private final LeaseStore store;
    private final Subscribers all;
    private final Map<Long, Followed> byLease = new ConcurrentHashMap<>();

    LeaseStreams(Inbox inbox, Threads threads, DatabaseClock clock, LeaseStore store, Subscribers all) {
        this.inbox = inbox;
        this.threads = threads;
        this.clock = clock;
        this.store = store;
        this.all = all;
    }

    /** It listens before it reads the present state, so that a change in between is told twice rather than never. */
    void open(long lease, Subscriber.OfLease subscriber, SideQueue queue) {
        all.add(subscriber, () -> add(lease, subscriber), () -> remove(lease, subscriber));
        var unused = queue.run(onCallersThread -> {
                    if (subscriber.isOpen()) {
                        tellPresentState(lease, subscriber);
                    }
                    return subscriber;
                })
                .whenComplete((told, failure) -> {
                    if (failure != null) {
                        subscriber.close();
                    }
                });
    }

    private void add(long lease, Subscriber.OfLease subscriber) {
        byLease.computeIfAbsent(lease, id -> new Followed(clock.now()))
                .subscribers
                .add(subscriber);
    }

    private void remove(long lease, Subscriber.OfLease subscriber) {
        byLease.computeIfPresent(
                lease, (id, old) -> old.subscribers.remove(subscriber) && old.subscribers.isEmpty() ? null : old);
    }

    /** For when hints may have been missed. */
    void retellAll() {
        byLease.forEach(
                (lease, followed) -> followed.subscribers.forEach(subscriber -> tellPresentState(lease, subscriber)));
    }

    private void tellPresentState(long lease, Subscriber.OfLease subscriber) {
        try {
            for (LeaseStore.Cap cap : store.losses(lease)) {
                String ending = (cap.evicted() ? Ending.EVICTED : Ending.EXPIRED).text();
                subscriber.lost(
                        new Hint(Hint.Kind.LOST, cap.lock(), 0, cap.number(), lease, cap.claimId(), ending, List.of()));
            }
            var unused = survey(store.locksOf(lease), lease, place -> tellHold(subscriber, place))
                    .thenRun(() -> subscriber.comment("ready"));
        } catch (RuntimeException e) {
            LOG.log(e instanceof StoreException ? Level.DEBUG : Level.ERROR, "A stream could not be told its state", e);
            subscriber.close();
        }
    }

    /** A stream that may have missed something is closed, so that its client comes back for the present state. */
    private CompletableFuture<@Nullable Void> survey(List<String> locks, long lease, Consumer<Place> listener) {
        return inbox.trickle(locks.stream().map(lock -> new Survey(lock, lease)).toList(), answer -> {
            if (answer != null && answer.outcome() instanceof Outcome.Standing standing) {
                standing.places().stream()
                        .filter(place -> !place.sequencer().evicted())
                        .forEach(listener);
            } else {
                subscribersOf(lease).forEach(Subscriber::close);
            }
        });
    }

    boolean has(long lease) {
        return byLease.containsKey(lease);
    }

    void granted(Place place) {
        subscribersOf(place.sequencer().claim().lease()).forEach(subscriber -> tellHold(subscriber, place));
    }

    private static void tellHold(Subscriber.OfLease subscriber, Place place) {
        if (place.sequencer().held()) {
            subscriber.standing("granted", place);
        }
        if (place.recalled()) {
            subscriber.standing("recalled", place);
        }
    }

    void recalled(Place place) {
        tell("recalled", place);
    }

    void lost(Hint loss) {
        subscribersOf(loss.lease()).forEach(subscriber -> subscriber.lost(loss));
    }

    /** Passes on another node's grant or recall, if it still stands. */
    void confirm(Hint hint) {
        if (has(hint.lease())) {
            var unused = survey(List.of(hint.lock()), hint.lease(), place -> {
                boolean isTheOne = place.sequencer().id() == hint.sequencerId();
                if (isTheOne && hint.kind() == Hint.Kind.GRANTED) {
                    granted(place);
                } else if (isTheOne && place.recalled()) {
                    recalled(place);
                }
            });
        }
    }

    /**
     * A group's turn has come, and the node that took its call may be gone. If it is still waiting in a second, its
     * client is told the present state anew, and so repeats its calls as after a reconnect.
     */
    void remind(Hint hint) {
        long lease = hint.lease();
        if (has(lease)) {
            threads.after(TimeUnit.MILLISECONDS.toNanos(LOOK_EVERY_MS), () -> {
                var unused = survey(List.of(hint.lock()), lease, place -> {
                    if (place.sequencer().id() == hint.sequencerId()
                            && place.sequencer().asking()) {
                        threads.soon(() -> subscribersOf(lease).forEach(one -> tellPresentState(lease, one)));
                    }
                });
            });
        }
    }

    private void tell(String event, Place place) {
        for (Subscriber.OfLease subscriber :
                subscribersOf(place.sequencer().claim().lease())) {
            subscriber.standing(event, place);
        }
    }

    /** Ends the sequencers of a lease that is over, and then its streams here. */
    void finish(long lease) {
        List<Settle> settles = store.locksOf(lease).stream().map(Settle::new).toList();
        var unused = inbox.trickle(settles, answer -> {})
                .thenRun(() ->
                        threads.after(LINGER_NANOS, () -> subscribersOf(lease).forEach(Subscriber::close)));
    }

    /** Warns of the leases that have a third of their time left, and finishes those that are over. */
    void tick() {
        long now = clock.now();
        Set<Long> over = new HashSet<>();
        byLease.forEach((lease, followed) -> {
            if (followed.lookAt <= now) {
                over.add(lease);
            }
        });
        if (over.isEmpty()) {
            return;
        }
        for (LeaseStore.Stored stored : store.read(over)) {
            if (stored.lease().live()) {
                over.remove(stored.lease().id());
                look(stored.lease(), Micros.after(stored.lease().expiresAt(), -stored.ttlMs() / 3), now);
                retellHolds(stored, now);
            }
        }
        for (long lease : over) {
            finish(lease);
            Followed followed = byLease.get(lease);
            if (followed != null) {
                followed.lookAt = Micros.after(now, LOOK_EVERY_MS);
            }
        }
    }

    private void look(Lease lease, long warnAt, long now) {
        Followed followed = byLease.get(lease.id());
        if (followed == null) {
            return;
        }
        followed.lookAt = Math.min(Micros.after(now, LOOK_EVERY_MS), now < warnAt ? warnAt : lease.expiresAt());
        if (now >= warnAt && followed.warnedOf != lease.expiresAt()) {
            List<String> locks = store.locksOf(lease.id());
            followed.warnedOf = lease.expiresAt();
            if (locks.isEmpty()) {
                followed.subscribers.forEach(subscriber -> subscriber.expiring(lease));
            }
            var unused = survey(locks, lease.id(), place -> tell("expiring", place));
        }
    }

    /** A node may die before it announces a grant that nobody heard of, which the lease would then renew for ever. */
    private void retellHolds(LeaseStore.Stored stored, long now) {
        long lease = stored.lease().id();
        long everyMs = Math.min(RETELL_AFTER_LEASES * stored.ttlMs(), RETELL_AT_LEAST_EVERY_MS);
        Followed followed = byLease.get(lease);
        if (followed != null && now >= Micros.after(followed.toldAt, everyMs)) {
            var unused = survey(store.locksOf(lease), lease, this::granted);
            followed.toldAt = now;
        }
    }

    private List<Subscriber.OfLease> subscribersOf(long lease) {
        Followed followed = byLease.get(lease);
        return followed == null ? List.of() : followed.subscribers;
    }
}
