package dev.holdfast.client;

import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.Mode;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A lock, or several, held until {@link #close()}. It belongs to no thread, and is safe to use from any.
 *
 * <p>A hold can be lost at any moment, and a process can be paused between asking {@link #isHeld()} and acting on the
 * answer. So give the {@link #fence()} to whatever the lock guards, and have that refuse a fence lower than one it has
 * seen.
 */
public final class Hold implements AutoCloseable {
    private final Claim claim;
    private final Guard guard;
    private boolean closed;
    private @Nullable LossReason loss;
    private @Nullable List<Runnable> recallListeners;
    private @Nullable List<Consumer<LossReason>> lossListeners;

    Hold(Claim claim) {
        this.claim = claim;
        this.guard = claim.lease.engine.guard;
    }

    /** The lock's name; the first, if there are several. */
    public String name() {
        return claim.names.get(0);
    }

    /** The names of the locks, in the order asked for. */
    public List<String> names() {
        return claim.names;
    }

    /** Whether the hold is exclusive or shared. */
    public Mode mode() {
        return claim.part(0).mode();
    }

    /**
     * A number higher than that of every earlier grant of {@link #name()}. Holds that follow each other out of the cache
     * are one grant, and have the same fence.
     */
    public long fence() {
        return fence(0);
    }

    /** The fence of one of several locks. */
    public long fence(String name) {
        return fence(indexOf(name));
    }

    /** The proof of this hold for {@link RestApi#validate}. Keep it out of logs. */
    public String token() {
        return claim.part(0).token();
    }

    /** The token of one of several locks. */
    public String token(String name) {
        return claim.part(indexOf(name)).token();
    }

    /** This hold's number in the line of {@link #name()}, as views and {@link RestApi#evict} know it. */
    public long sequencer() {
        return claim.part(0).sequencer();
    }

    /**
     * Whether the hold can still be relied on. It needs no network: it turns false by the client's own clock before the
     * service could grant the lock to anyone else, and never turns true again.
     */
    public boolean isHeld() {
        return nanosLeft() > 0;
    }

    /** How long the hold can be relied on if no further renewal succeeds; zero once it is lost or closed. */
    public Duration timeLeft() {
        return Duration.ofNanos(nanosLeft());
    }

    /** Whether someone else has asked for the lock during this hold. */
    public boolean isRecalled() {
        return guard.get(claim::isRecalled);
    }

    /**
     * Runs the listener once, on a pooled thread, when someone else asks for the lock, or now if someone has. The hold
     * goes on: finish the work in hand, then close it.
     *
     * @return this hold
     */
    public Hold onRecall(Runnable listener) {
        Objects.requireNonNull(listener);
        guard.run(() -> {
            if (!closed) {
                recallListeners = added(recallListeners, listener);
                if (claim.isRecalled()) {
                    recalled();
                }
            }
        });
        return this;
    }

    /**
     * Runs the listener once, on a pooled thread, when the hold is lost, or now if it has been. Stop the guarded work,
     * then close the hold. Closing it is not a loss.
     *
     * @return this hold
     */
    public Hold onLost(Consumer<LossReason> listener) {
        Objects.requireNonNull(listener);
        guard.run(() -> {
            LossReason reason = loss;
            if (reason != null) {
                guard.inBackground(() -> listener.accept(reason));
            } else {
                lossListeners = added(lossListeners, listener);
            }
        });
        return this;
    }

    /**
     * Ends the hold. Closing it again, or after it was lost, is harmless. With caching on, this never waits and never
     * throws. With caching off, it returns when the release is committed.
     *
     * @throws HoldfastException with caching off, if the release could not be confirmed. Nothing needs doing: the
     *     client keeps trying in the background, and the lock is free at the latest when the lease ends.
     */
    @Override
    public void close() {
        Release release;
        guard.enter();
        try {
            release = finish(true);
        } finally {
            guard.exit();
        }
        if (release != null) {
            release.await();
        }
    }

    /** Leaves the token out. */
    @Override
    public String toString() {
        return "hold of " + JsonObject.quote(name()) + " with fence " + fence();
    }

    private long fence(int index) {
        return Objects.requireNonNull(claim.part(index).fence());
    }

    private int indexOf(String name) {
        int index = claim.names.indexOf(name);
        if (index < 0) {
            throw new IllegalArgumentException("This hold does not include " + JsonObject.quote(name));
        }
        return index;
    }

    private long nanosLeft() {
        guard.enter();
        try {
            // Deadlines are checked again before a renewal moves them, so a zero here is final.
            return closed || loss != null ? 0 : Math.max(0, Nanos.until(claim.deadline()));
        } finally {
            guard.exit();
        }
    }

    private static <T> List<T> added(@Nullable List<T> listeners, T listener) {
        List<T> list = listeners != null ? listeners : new ArrayList<>();
        list.add(listener);
        return list;
    }

    // The rest runs under the guard.

    void closeInBackground() {
        finish(false);
    }

    private @Nullable Release finish(boolean mayWait) {
        if (closed) {
            return null;
        }
        closed = true;
        return claim.closed(mayWait);
    }

    void recalled() {
        if (recallListeners != null) {
            recallListeners.forEach(guard::inBackground);
            recallListeners = null;
        }
    }

    void lost(LossReason reason) {
        if (loss != null) {
            return;
        }
        loss = reason;
        if (lossListeners != null) {
            lossListeners.forEach(listener -> guard.inBackground(() -> listener.accept(reason)));
        } else if (reason != LossReason.CLIENT_CLOSED) {
            guard.inBackground(() -> Background.log(Level.WARNING, "Lost the " + this + ": " + reason, null));
        }
    }
}
