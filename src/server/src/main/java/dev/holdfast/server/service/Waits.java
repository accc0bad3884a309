package dev.holdfast.server.service;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.holdfast.core.Await;
import dev.holdfast.core.Outcome;
import dev.holdfast.core.Place;
import dev.holdfast.core.Sequencer;
import dev.holdfast.protocol.CycleStep;
import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.ProblemException;
import dev.holdfast.server.store.DatabaseClock;
import dev.holdfast.server.store.Reading;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Calls that wait for a lock, with no thread or transaction. All but the count is for the committer alone. */
final class Waits {
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    static final class Parked {
        final Await await;
        final CompletableFuture<Answer> answer;
        List<CycleStep> cycle = List.of();
        boolean isStandIn;
        boolean checking;
        boolean gone;

        @Nullable
        Future<?> timer;

        Parked(Await await, CompletableFuture<Answer> answer) {
            this.await = await;
            this.answer = answer;
        }
    }

    private final Inbox inbox;
    private final Threads threads;
    private final DatabaseClock clock;
    private final Map<Long, List<Parked>> bySequencer = new HashMap<>();
    private final AtomicInteger size = new AtomicInteger();

    Waits(Inbox inbox, Threads threads, DatabaseClock clock) {
        this.inbox = inbox;
        this.threads = threads;
        this.clock = clock;
    }

    int size() {
        return size.get();
    }

    boolean has(long sequencerId) {
        return bySequencer.containsKey(sequencerId);
    }

    /** Only a command that has all its locks can grant a group, so one that a batch left waiting needs a stand-in. */
    void parkGroup(Await await) {
        for (Parked earlier : waitingFor(await.sequencers().get(0).id())) {
            if (earlier.await.deadline() >= await.deadline()) {
                return;
            } else if (earlier.isStandIn) {
                unpark(earlier);
            }
        }
        park(await, new CompletableFuture<>()).isStandIn = true;
    }

    @CanIgnoreReturnValue
    Parked park(Await await, CompletableFuture<Answer> answer) {
        Parked parked = new Parked(await, answer);
        for (Sequencer sequencer : await.sequencers()) {
            bySequencer
                    .computeIfAbsent(sequencer.id(), id -> new ArrayList<>(1))
                    .add(parked);
        }
        size.incrementAndGet();
        checkAfter(parked, clock.nanosUntil(await.deadline()));
        return parked;
    }

    /** A grant that this node has just committed needs no second look. */
    void granted(Place place, Reading reading) {
        for (Parked parked : waitingFor(place.sequencer().id())) {
            if (parked.await.sequencers().size() == 1) {
                unpark(parked);
                parked.answer.complete(new Answer(new Outcome.Standing(List.of(place)), reading));
            } else {
                check(parked);
            }
        }
    }

    /** Something happened to a sequencer; the rules will say what that means for its calls. */
    void stir(long sequencerId, List<CycleStep> cycle) {
        for (Parked parked : waitingFor(sequencerId)) {
            parked.cycle = cycle.isEmpty() ? parked.cycle : cycle;
            check(parked);
        }
    }

    void stirAll() {
        all().forEach(this::check);
    }

    /** Answers every call, as the node stops. Their places in line are stored, and stay. */
    void abandon() {
        all().forEach(parked -> fail(parked, Inbox.STOPPING));
    }

    private void check(Parked parked) {
        if (!parked.checking && !parked.gone) {
            parked.checking = true;
            inbox.submit(parked.await, answer -> checked(parked, answer));
        }
    }

    private void checked(Parked parked, @Nullable Answer answer) {
        parked.checking = false;
        if (parked.gone) {
            return;
        }
        long deadline = parked.await.deadline();
        if (answer == null && clock.now() < deadline) {
            checkAfter(parked, RETRY_NANOS);
        } else if (answer == null) {
            fail(parked, "The wait is over, but the database cannot say how it ended; retry");
        } else if (answer.outcome() instanceof Outcome.Pending) {
            checkAfter(parked, clock.nanosUntil(deadline));
        } else {
            unpark(parked);
            parked.answer.complete(new Answer(answer.outcome(), answer.reading(), parked.cycle));
        }
    }

    private void checkAfter(Parked parked, long nanos) {
        if (parked.timer != null) {
            parked.timer.cancel(false);
        }
        parked.timer = threads.after(nanos, () -> inbox.execute(() -> check(parked)));
    }

    private void fail(Parked parked, String detail) {
        unpark(parked);
        parked.answer.completeExceptionally(new ProblemException(ErrorCode.UNAVAILABLE, detail));
    }

    private void unpark(Parked parked) {
        parked.gone = true;
        if (parked.timer != null) {
            parked.timer.cancel(false);
        }
        for (Sequencer sequencer : parked.await.sequencers()) {
            bySequencer.computeIfPresent(
                    sequencer.id(), (id, calls) -> calls.remove(parked) && calls.isEmpty() ? null : calls);
        }
        size.decrementAndGet();
    }

    private List<Parked> waitingFor(long sequencerId) {
        return List.copyOf(bySequencer.getOrDefault(sequencerId, List.of()));
    }

    private Set<Parked> all() {
        Set<Parked> all = new LinkedHashSet<>();
        bySequencer.values().forEach(all::addAll);
        return all;
    }
}
