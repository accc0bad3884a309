package dev.holdfast.client;

import dev.holdfast.protocol.Call;
import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.Limits;
import dev.holdfast.protocol.Terms;
import java.time.Duration;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The acquire call of a pending claim. Repeating it keeps the claim's place, so it also serves to extend a long wait
 * and to learn what events have not told.
 */
final class Asking implements Errand {
    private static final long POLL_EVERY = Nanos.SECOND;
    private static final long EXTEND_EVERY = Limits.MAX_WAIT_MS / 2 * Nanos.MILLISECOND;
    /** The service says when a wait is over, and gives a caching holder a second more. This is for when it cannot. */
    private static final long VERDICT_GRACE = 3 * Nanos.SECOND;

    /** Only a call that waits is told of a place in line. */
    private static final long SEARCH_WAIT_MS = 1_000;

    private final Claim claim;
    private final Acquisition acquisition;
    private final Engine engine;
    private boolean underWay;
    private boolean askAgain;
    private boolean accepted;
    private boolean overtook;
    private boolean inDoubt;
    private long answeredAt;
    private long giveUpAt;
    private long position;

    Asking(Claim claim, Acquisition acquisition) {
        this.claim = claim;
        this.acquisition = acquisition;
        this.engine = claim.lease.engine;
    }

    /** Whether a reply has named the claim's sequencers. */
    boolean wasAccepted() {
        return accepted;
    }

    /** If so, a deadlock that the service sees may run through a lock that this owner has given up. */
    boolean overtookOwnRelease() {
        overtook |= engine.isStillReleasing(claim.options.ownerLabel());
        return overtook;
    }

    void askOnCallersThread() {
        underWay = true;
        engine.outbox.addForCaller(this);
    }

    void ask() {
        if (underWay) {
            askAgain = true;
        } else {
            underWay = true;
            engine.outbox.add(this, 0);
        }
    }

    /** Called a few times a second while the claim is pending. */
    void review(boolean hearsEvents) {
        if (accepted && Nanos.passed(giveUpAt)) {
            claim.refuse(null);
        } else if (!underWay) {
            boolean showsPosition = claim.options.waitingListener() != null && !Nanos.passed(acquisition.waitUntil);
            if (Nanos.passed(answeredAt + (showsPosition || !hearsEvents ? POLL_EVERY : EXTEND_EVERY))) {
                ask();
            }
        }
    }

    @Override
    public @Nullable Call call() {
        if (!claim.isPending()) {
            return mayHaveLeftAGhost() ? search() : null;
        }
        askAgain = false;
        return new Call.Acquire(
                claim.names,
                acquisition.several,
                claim.options.terms(claim.lease.id(), claim.id, engine.settings.owner()),
                Math.min(Nanos.millisUntil(acquisition.waitUntil), Limits.MAX_WAIT_MS),
                claim.cached,
                claim.options.detectsDeadlock());
    }

    /** Whether the claim was given up with a request that may have taken a place, and no token to revoke that with. */
    private boolean mayHaveLeftAGhost() {
        return inDoubt && !accepted && !claim.wasGranted() && claim.lease.mayLiveAtService();
    }

    /** Asks once more, only for the reply to name the sequencers, which are then revoked as orphans. */
    private Call search() {
        Terms terms = claim.options.minHold(Duration.ZERO).terms(claim.lease.id(), claim.id, engine.settings.owner());
        return new Call.Acquire(claim.names, acquisition.several, terms, SEARCH_WAIT_MS, false, false);
    }

    @Override
    public boolean answered(int status, JsonObject result) {
        boolean wasPending = claim.isPending();
        if (status < 300) {
            onSequencers(acquisition.several ? result.objects("grants") : List.of(result));
        } else if (wasPending && status == ErrorCode.ENDED.status()) {
            // Either the lease is gone or the claim was evicted. A renewal tells which.
            claim.lease.renewNow();
            throw new ServiceUnavailableException(HoldfastException.detail(status, result), true, null);
        } else {
            boolean busy = ErrorCode.BUSY.text().equals(result.optionalString("code"));
            claim.refuse(busy ? null : HoldfastException.of(status, result));
        }
        underWay = false;
        if (askAgain && claim.isPending()) {
            ask();
        }
        return wasPending && acquisition.blocking && acquisition.isSettled();
    }

    private void onSequencers(List<JsonObject> sequencers) {
        answeredAt = System.nanoTime();
        if (!accepted) {
            accepted = true;
            overtook = engine.isStillReleasing(claim.options.ownerLabel());
            giveUpAt = Nanos.later(answeredAt, acquisition.waitUntil) + VERDICT_GRACE;
        }
        claim.onReply(sequencers);
        LongConsumer listener = claim.options.waitingListener();
        if (listener != null && claim.isPending()) {
            long furthestBack = sequencers.stream()
                    .mapToLong(sequencer -> sequencer.number("position", 1))
                    .max()
                    .orElse(1);
            if (furthestBack != position) {
                position = furthestBack;
                engine.guard.inBackground(() -> listener.accept(furthestBack));
            }
        }
    }

    @Override
    public boolean failed(HoldfastException failure, boolean hopeless) {
        inDoubt |= failure instanceof ServiceUnavailableException unavailable && unavailable.mayHaveHappened();
        // A claim that has its place keeps it for as long as the lease lasts.
        if (hopeless && !accepted) {
            claim.refuse(failure);
        }
        return claim.isPending() || mayHaveLeftAGhost();
    }
}
