package dev.holdfast.client;

import dev.holdfast.client.ThreadHolds.Entered;
import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.Mode;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;

/**
 * A Holdfast lock as a re-entrant {@link Lock}, owned by the thread that locked it. All views of one name from one
 * client are the same lock.
 *
 * <p>Unlike a local lock it can be lost while held: use {@link #hold()} for the fence and to hear of that. Locking can
 * fail as {@link LockClient} describes, and entering a hold that has been lost throws a {@link HoldfastException} with
 * the code {@code ENDED}; unlock all the way out and start again.
 */
public final class DistributedLock implements Lock {
    private static final ThreadLocal<ThreadOptions> OPTIONS = ThreadLocal.withInitial(ThreadOptions::new);

    /** The options of one thread, made once because a cache hit should cost next to nothing. */
    private static final class ThreadOptions {
        final LockOptions exclusive = LockOptions.DEFAULT.owner(Owners.thread());
        final LockOptions shared = exclusive.mode(Mode.SHARED);
    }

    private final LockClient client;
    private final ThreadHolds holds;
    private final String name;
    private final Mode mode;

    DistributedLock(LockClient client, ThreadHolds holds, String name, Mode mode) {
        this.client = client;
        this.holds = holds;
        this.name = name;
        this.mode = mode;
    }

    /**
     * Waits as long as it takes, through interrupts.
     *
     * @throws DeadlockException if the wait would never end, in whichever processes the other threads are
     */
    @Override
    public void lock() {
        refuseUpgrade();
        if (!reenter()) {
            enter(client.acquireUninterruptibly(name, Nanos.FOREVER, options().detectDeadlock()));
        }
    }

    /**
     * Waits as long as it takes, or until interrupted.
     *
     * @throws DeadlockException if the wait would never end, in whichever processes the other threads are
     */
    @Override
    public void lockInterruptibly() throws InterruptedException {
        LockClient.checkInterrupt();
        refuseUpgrade();
        if (!reenter()) {
            holds.put(client.acquire(name, options().detectDeadlock()), mode);
        }
    }

    /** Takes the lock if it is free and nobody is in line. */
    @Override
    public boolean tryLock() {
        return !isUpgrade() && (reenter() || enter(client.acquireUninterruptibly(name, 0, options())));
    }

    /** Waits for a limited time. Such a wait ends by itself, so it is never taken for a deadlock. */
    @Override
    public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
        LockClient.checkInterrupt();
        Duration wait = Duration.ofNanos(Math.max(0, unit.toNanos(time)));
        return !isUpgrade() && (reenter() || enter(client.tryAcquire(name, wait, options())));
    }

    /**
     * Leaves the lock once. It does not throw for a lost hold or an unreachable service, which in a {@code finally} block
     * would hide the guarded code's own exception; the client goes on releasing in the background.
     *
     * @throws IllegalMonitorStateException if this thread has not locked it
     */
    @Override
    public void unlock() {
        Entered entered = entered();
        entered.add(mode, -1);
        if (entered.isLeft()) {
            holds.remove(name);
            try {
                entered.hold.close();
            } catch (HoldfastException e) {
                Background.log(Level.WARNING, "Could not confirm the release of " + JsonObject.quote(name), e);
            }
        }
    }

    /**
     * This thread's hold, for its fence, token and listeners. End it with {@link #unlock()}, not by closing it.
     *
     * @throws IllegalMonitorStateException if this thread has not locked it
     */
    public Hold hold() {
        return entered().hold;
    }

    /** Whether this thread has locked it, and the hold has not been lost. */
    public boolean isHeldByCurrentThread() {
        Entered entered = holds.get(name);
        return entered != null && entered.count(mode) > 0 && entered.hold.isHeld();
    }

    /** Not supported: a signal would not reach other processes. */
    @Override
    public Condition newCondition() {
        throw new UnsupportedOperationException("A Holdfast lock has no conditions");
    }

    private LockOptions options() {
        return mode == Mode.SHARED ? OPTIONS.get().shared : OPTIONS.get().exclusive;
    }

    private Entered entered() {
        Entered entered = holds.get(name);
        if (entered == null || entered.count(mode) == 0) {
            throw new IllegalMonitorStateException("This thread has not locked " + JsonObject.quote(name));
        }
        return entered;
    }

    private boolean isUpgrade() {
        Entered entered = holds.get(name);
        return entered != null && mode == Mode.EXCLUSIVE && entered.hold.mode() == Mode.SHARED;
    }

    private void refuseUpgrade() {
        if (isUpgrade()) {
            throw new DeadlockException(
                    "Deadlock: this thread holds the read lock of " + JsonObject.quote(name)
                            + ", so it would wait for itself; unlock that before taking the write lock",
                    List.of(),
                    null);
        }
    }

    private boolean reenter() {
        Entered entered = holds.get(name);
        if (entered == null) {
            return false;
        }
        if (!entered.hold.isHeld()) {
            throw new HoldfastException(ErrorCode.ENDED, "This thread has lost its " + entered.hold);
        }
        entered.add(mode, 1);
        return true;
    }

    private boolean enter(Optional<Hold> hold) {
        if (hold.isPresent()) {
            holds.put(hold.get(), mode);
        }
        return hold.isPresent();
    }
}
