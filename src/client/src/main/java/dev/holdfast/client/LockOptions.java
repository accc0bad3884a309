package dev.holdfast.client;

import dev.holdfast.protocol.Limits;
import dev.holdfast.protocol.Mode;
import dev.holdfast.protocol.Terms;
import java.time.Duration;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * How to take a lock. Immutable: start from {@link #DEFAULT}, and each method returns a changed copy or throws {@link
 * IllegalArgumentException} for a value outside the service's limits.
 */
public final class LockOptions {
    /** Exclusive, with the client's owner and no note. */
    public static final LockOptions DEFAULT = new LockOptions(Mode.EXCLUSIVE, null, null, 0, false, true, null);
    /** Like {@link #DEFAULT}, but together with other shared holders. */
    public static final LockOptions SHARED = DEFAULT.mode(Mode.SHARED);

    private final Mode mode;
    private final @Nullable String owner;
    private final @Nullable String note;
    private final long minHoldMs;
    private final boolean detectDeadlock;
    private final boolean caching;
    private final @Nullable LongConsumer onWaiting;

    private LockOptions(
            Mode mode,
            @Nullable String owner,
            @Nullable String note,
            long minHoldMs,
            boolean detectDeadlock,
            boolean caching,
            @Nullable LongConsumer onWaiting) {
        this.mode = mode;
        this.owner = owner;
        this.note = note;
        this.minHoldMs = minHoldMs;
        this.detectDeadlock = detectDeadlock;
        this.caching = caching;
        this.onWaiting = onWaiting;
    }

    /** Exclusive or shared. Both wait in one line, so readers do not starve a writer. */
    public LockOptions mode(Mode mode) {
        return new LockOptions(
                Objects.requireNonNull(mode), owner, note, minHoldMs, detectDeadlock, caching, onWaiting);
    }

    /** Who holds, for people and views, in up to 256 bytes; null for the client's own label. */
    public LockOptions owner(@Nullable String owner) {
        Arguments.text("The owner", owner, Limits.LABEL_BYTES);
        return new LockOptions(mode, owner, note, minHoldMs, detectDeadlock, caching, onWaiting);
    }

    /** Why, for people and views, in up to 4 KiB. A hold with a note is released when closed, not cached. */
    public LockOptions note(@Nullable String note) {
        Arguments.text("The note", note, Limits.NOTE_BYTES);
        return new LockOptions(mode, owner, note, minHoldMs, detectDeadlock, caching, onWaiting);
    }

    /** However the hold ends, nobody is granted the lock, not even this client, until this long after the grant. */
    public LockOptions minHold(Duration minHold) {
        long millis = Arguments.between("The minimum hold", minHold, 0, Limits.MAX_TIME_RULE_MS);
        return new LockOptions(mode, owner, note, millis, detectDeadlock, caching, onWaiting);
    }

    /**
     * Has a wait that closes a cycle end in a {@link DeadlockException}. It promises that the {@link #owner} is one
     * thread of control, which does nothing else while it waits. {@link LockClient#lock} arranges all this by itself.
     */
    public LockOptions detectDeadlock() {
        return new LockOptions(mode, owner, note, minHoldMs, true, caching, onWaiting);
    }

    /** Turns caching off for this hold: it is a new grant, and closing it returns when the release is committed. */
    public LockOptions uncached() {
        return new LockOptions(mode, owner, note, minHoldMs, detectDeadlock, false, onWaiting);
    }

    /**
     * Tells the listener, on a pooled thread, the position in line (from 1) when a wait begins and when it changes. It
     * costs a call a second while waiting.
     */
    public LockOptions onWaiting(LongConsumer listener) {
        return new LockOptions(mode, owner, note, minHoldMs, detectDeadlock, caching, Objects.requireNonNull(listener));
    }

    void check() {
        if (detectDeadlock && (owner == null || owner.isEmpty())) {
            throw new IllegalArgumentException("Deadlock detection needs an owner");
        }
    }

    boolean allowsCaching() {
        return caching;
    }

    /** Whether nothing hangs on when such a hold starts or ends. */
    boolean isReusable() {
        return caching && note == null && minHoldMs == 0;
    }

    /** Whether a grant made on the other terms is, to the service and to onlookers, a grant on these. */
    boolean canReuse(LockOptions granted) {
        return isReusable() && mode == granted.mode && Objects.equals(owner, granted.owner);
    }

    @Nullable
    String ownerLabel() {
        return owner;
    }

    boolean detectsDeadlock() {
        return detectDeadlock;
    }

    @Nullable
    LongConsumer waitingListener() {
        return onWaiting;
    }

    Terms terms(String lease, String claimId, @Nullable String clientsOwner) {
        String label = owner != null ? owner : clientsOwner != null ? clientsOwner : Owners.process();
        return new Terms(null, lease, claimId, label, note, mode, minHoldMs);
    }
}
