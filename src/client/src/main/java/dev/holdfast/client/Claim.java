package dev.holdfast.client;

import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.SequencerInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One claim on one lock, or on several at once: the state machine drawn in the package's description. */
final class Claim {
    /** Long enough for a caller in a loop to ask again, so that its release and its acquire share a request. */
    private static final long LINGER = Nanos.MILLISECOND / 5;

    private enum State {
        PENDING,
        IN_USE,
        IDLE,
        ENDING
    }

    final String id;
    final Lease lease;
    final List<String> names;
    final LockOptions options;
    /** Whether the service is told that this claim may be idle, so that a try waits for the answer to its recall. */
    final boolean cached;

    final Asking asking;
    long idleSince;

    private final Acquisition acquisition;
    private final InUseNotice inUseNotice = new InUseNotice(this);
    /** What is known of the sequencer for each name. It no longer changes once the claim is granted. */
    private final @Nullable SequencerInfo[] parts;

    private State state = State.PENDING;
    private boolean granted;
    private boolean keepable;
    private boolean recalled;
    private @Nullable Long cap;
    private @Nullable Hold hold;
    private @Nullable Release release;

    Claim(String id, Lease lease, Acquisition acquisition) {
        this.id = id;
        this.lease = lease;
        this.acquisition = acquisition;
        this.names = acquisition.names;
        this.options = acquisition.options;
        this.parts = new SequencerInfo[names.size()];
        this.cached = lease.engine.settings.cacheSize() > 0 && options.allowsCaching();
        this.keepable = cached && !acquisition.several && options.isReusable();
        this.asking = new Asking(this, acquisition);
    }

    boolean isPending() {
        return state == State.PENDING;
    }

    boolean isInUse() {
        return state == State.IN_USE;
    }

    boolean wasGranted() {
        return granted;
    }

    boolean isRecalled() {
        return recalled;
    }

    /** Only for a claim that has been granted. */
    SequencerInfo part(int index) {
        return Objects.requireNonNull(parts[index]);
    }

    /** Until when the claim, if granted, can be relied on. */
    long deadline() {
        return cap == null ? lease.deadline() : Nanos.earlier(cap, lease.deadline());
    }

    /** Takes in the sequencers of a reply, which are all of one attempt. */
    void onReply(List<JsonObject> sequencers) {
        for (JsonObject json : sequencers) {
            learn(SequencerInfo.read(json), json);
        }
        grantIfComplete();
    }

    /** Takes in a {@code granted} or {@code recalled} event. Either proves a grant. */
    void onEvent(JsonObject json, boolean isRecall) {
        SequencerInfo info = SequencerInfo.read(json);
        if (isPending() && names.size() > 1 && asking.wasAccepted() && !owns(info)) {
            // A repeated request has made a second set of sequencers. Only a reply can say which belong together.
            asking.ask();
            return;
        }
        learn(info, json);
        if (isRecall && !info.recalled() && owns(info)) {
            recall();
        }
        grantIfComplete();
    }

    private void learn(SequencerInfo info, JsonObject json) {
        int index = names.indexOf(info.lock());
        if (isPending() && index >= 0 && !(owns(info) && part(index).granted())) {
            parts[index] = info;
            // A later user would get only what the earlier ones had left of the time allowed.
            keepable &= !json.has("maxHoldMs");
        }
        if (!owns(info)) {
            Release.ofOrphan(lease, info);
        } else if (info.recalled()) {
            recall();
        }
    }

    private boolean owns(SequencerInfo info) {
        SequencerInfo known = known(info.lock());
        return known != null && known.sequencer() == info.sequencer();
    }

    private @Nullable SequencerInfo known(String lock) {
        int index = names.indexOf(lock);
        return index < 0 ? null : parts[index];
    }

    private void grantIfComplete() {
        if (!isPending() || (names.size() > 1 && !asking.wasAccepted())) {
            return;
        }
        for (SequencerInfo part : parts) {
            if (part == null || !part.granted()) {
                return;
            }
        }
        if (Nanos.passed(deadline())) {
            lease.checkDeadlines();
            return;
        }
        lease.stoppedWaiting(this);
        keepable &= !lease.cache.isWantedElsewhere(names.get(0));
        granted = true;
        acquisition.grant(use());
        if (recalled) {
            inUseNotice.send();
        }
    }

    private Hold use() {
        state = State.IN_USE;
        Hold made = new Hold(this);
        hold = made;
        return made;
    }

    /** For an idle claim just taken from the cache: a new hold on it, or else null and it is given back. */
    @Nullable
    Hold reuse(LockOptions wanted) {
        if (wanted.canReuse(options) && !Nanos.passed(deadline())) {
            return use();
        }
        end(LINGER);
        return null;
    }

    private void recall() {
        recalled = true;
        keepable = false;
        lease.cache.noteWantedElsewhere(names.get(0));
        switch (state) {
            case PENDING -> {}
            case IN_USE -> {
                Objects.requireNonNull(hold).recalled();
                inUseNotice.send();
            }
            case IDLE -> end(0);
            case ENDING -> Objects.requireNonNull(release).hurry();
        }
    }

    /** Sets or lifts a deadline of its own, from a renewal that did not cover it. */
    void cap(@Nullable Long deadline) {
        cap = deadline == null || cap == null ? deadline : Long.valueOf(Nanos.earlier(cap, deadline));
        if (deadline != null) {
            keepable = false;
            if (state == State.IDLE) {
                end(0);
            }
        }
    }

    /** Takes in a {@code lost} event. */
    void onLost(JsonObject event) {
        SequencerInfo known = known(event.string("lock"));
        long sequencer = event.number("sequencer");
        if (known != null && (isPending() ? sequencer < known.sequencer() : sequencer != known.sequencer())) {
            return;
        }
        switch (event.string("reason")) {
            case "timeout" -> {
                if (isPending() && known != null) {
                    // It has ended, which spares every failed try a revoke.
                    parts[names.indexOf(known.lock())] = null;
                }
                refuse(null);
            }
            case "deadlock" -> {
                if (isPending() && asking.overtookOwnRelease()) {
                    withdraw();
                    acquisition.startAgain();
                } else {
                    refuse(DeadlockException.of(event));
                }
            }
            case "evicted" -> lose(LossReason.EVICTED);
            case "revoked" -> lose(LossReason.REVOKED);
            default -> lose(cap != null ? LossReason.CAPPED : LossReason.EXPIRED);
        }
    }

    /** Ends the wait, with a failure or else because its time is up. */
    void refuse(@Nullable HoldfastException failure) {
        if (isPending()) {
            withdraw();
            if (failure != null) {
                acquisition.fail(failure);
            } else {
                acquisition.timedOut();
            }
        }
    }

    void lose(LossReason reason) {
        keepable = false;
        switch (state) {
            case PENDING -> {
                if (lease.isOver() || reason == LossReason.EXPIRED || reason == LossReason.CAPPED) {
                    withdraw();
                    acquisition.startAgain();
                } else {
                    String how = reason == LossReason.EVICTED ? "evicted" : "revoked";
                    refuse(new HoldfastException(
                            ErrorCode.ENDED,
                            "The place in line for " + JsonObject.quote(names.get(0)) + " was " + how));
                }
            }
            case IN_USE -> Objects.requireNonNull(hold).lost(reason);
            case IDLE -> end(0);
            case ENDING -> Objects.requireNonNull(release).checkLease();
        }
    }

    /**
     * The hold has been closed.
     *
     * @param mayWait whether the caller can wait for the release, should this claim's terms ask for that
     * @return the release to wait for, if any
     */
    @Nullable
    Release closed(boolean mayWait) {
        hold = null;
        if (keepable && lease.hearsRecalls()) {
            state = State.IDLE;
            lease.cache.keep(this);
        } else if (cached || !mayWait || lease.isOver()) {
            end(LINGER);
        } else {
            return end(Release.FOR_CALLER);
        }
        return null;
    }

    void withdraw() {
        lease.stoppedWaiting(this);
        end(0);
    }

    /** Gives up the claim's sequencers, within the delay. One that the service has not yet told of will be an orphan. */
    Release end(long delay) {
        if (state == State.IDLE) {
            lease.cache.remove(this);
        }
        state = State.ENDING;
        List<String> tokens = new ArrayList<>(parts.length);
        for (SequencerInfo part : parts) {
            if (part != null) {
                tokens.add(part.token());
            }
        }
        Release started = new Release(lease, this);
        release = started;
        started.send(tokens, delay);
        return started;
    }
}
