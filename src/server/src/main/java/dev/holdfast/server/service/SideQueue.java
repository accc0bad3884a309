package dev.holdfast.server.service;

import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.Limits;
import dev.holdfast.protocol.ProblemException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Keeps one kind of slow work from taking the server's request threads. Requests get those in the order they came, so a
 * renewal would wait for all such work ahead of it. A little of it runs on its callers' threads; the rest waits here,
 * with no thread, or is refused.
 */
final class SideQueue {
    /** One fewer than a lane of the database has connections. */
    static final int AT_ONCE = 2;

    private static final int BYTES = 16 * Limits.BODY_BYTES;
    /** A waiting request takes memory besides its body, so no more than 1,000 may wait. */
    private static final int LEAST_BYTES_EACH = BYTES / 1_000;

    /** Work that may want to know whether others are waiting for its thread. */
    @FunctionalInterface
    interface Work<T> {
        T run(boolean onCallersThread);
    }

    private final String contents;
    private final Executor workers;
    private final long patienceNanos;
    private final BooleanSupplier nodeIsReady;
    private final Semaphore room = new Semaphore(BYTES);
    private final Semaphore turns = new Semaphore(AT_ONCE);

    SideQueue(String contents, Executor workers, Duration patience, BooleanSupplier nodeIsReady) {
        this.contents = contents;
        this.workers = workers;
        this.patienceNanos = patience.toNanos();
        this.nodeIsReady = nodeIsReady;
    }

    /** For a caller who can no longer refuse its request by the time it calls {@link #run}. */
    void requireRoom() {
        if (room.availablePermits() < LEAST_BYTES_EACH) {
            throw refusal();
        }
    }

    <T> CompletableFuture<T> run(Work<T> work) {
        return run(0, work);
    }

    /** The future is done already if the work ran on the caller's thread, or was refused for lack of room. */
    <T> CompletableFuture<T> run(int bodyBytes, Work<T> work) {
        if (room.availablePermits() == BYTES && turns.tryAcquire()) {
            try {
                return CompletableFuture.completedFuture(inTurn(work, true));
            } catch (RuntimeException e) {
                return CompletableFuture.failedFuture(e);
            }
        }
        int bytes = Math.max(LEAST_BYTES_EACH, bodyBytes);
        if (!room.tryAcquire(bytes)) {
            return CompletableFuture.failedFuture(refusal());
        }
        long untilNanos = System.nanoTime() + patienceNanos;
        return CompletableFuture.supplyAsync(
                () -> {
                    boolean hasTurn = awaitTurn(untilNanos - System.nanoTime());
                    room.release(bytes);
                    if (!hasTurn) {
                        throw refusal();
                    }
                    return inTurn(work, false);
                },
                workers);
    }

    private boolean awaitTurn(long nanos) {
        try {
            return nanos > 0 && turns.tryAcquire(nanos, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private <T> T inTurn(Work<T> work, boolean onCallersThread) {
        try {
            return work.run(onCallersThread);
        } finally {
            turns.release();
        }
    }

    /** An outage also fills the queue, and then the caller should hear of that. */
    private ProblemException refusal() {
        return nodeIsReady.getAsBoolean()
                ? new ProblemException(
                        ErrorCode.OVERLOADED, "This node has more " + contents + " queued than it can do; retry later")
                : new ProblemException(ErrorCode.UNAVAILABLE, Link.NOT_READY);
    }
}
