package dev.holdfast.client;

import dev.holdfast.protocol.Call;
import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.Limits;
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

    private final Claim claim;
    private final Acquisition acquisition;
    private final Engine engine;
    private boolean underWay;
    private boolean askAgain;
    private boolean accepted;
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
            return null;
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

    @Override
    public boolean answered(int status, JsonObject result) {
        boolean wasPending = claim.isPending();
        if (status < 300) {
            onSequencers(acquisition.several ? result.objects("grants") : List.of(result));
        } else if (status == ErrorCode.ENDED.status()) {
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
        // A claim that has its place keeps it for as long as the lease lasts.
        if (hopeless && !accepted) {
            claim.refuse(failure);
        }
        return claim.isPending();
    }
}
