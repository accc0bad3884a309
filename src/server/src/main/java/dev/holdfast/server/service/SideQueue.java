package dev.holdfast.server.service;

import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.ProblemException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;

/**
 * Keeps one kind of slow work from taking the server's request threads. Requests get those in the order they came, so a
 * renewal would wait for all such work ahead of it. A little of it runs on its callers' threads; the rest waits here,
 * with no thread, or is refused.
 */
final class SideQueue {
    private static final int CALLERS_THREADS = 2;

    /** Work that may want to know whether others are waiting for its thread. */
    @FunctionalInterface
    interface Work<T> {
        T run(boolean onCallersThread);
    }

    private final String contents;
    private final Executor workers;
    private final int capacity;
    private final long patienceNanos;
    private final BooleanSupplier nodeIsReady;
    private final Semaphore room;
    private final Semaphore callersThreads = new Semaphore(CALLERS_THREADS);

    /** @param capacity in the unit of the sizes given to {@link #run} */
    SideQueue(String contents, Executor workers, int capacity, Duration patience, BooleanSupplier nodeIsReady) {
        this.patienceNanos = patience.toNanos();
        this.contents = contents;
        this.workers = workers;
        this.capacity = capacity;
        this.nodeIsReady = nodeIsReady;
        this.room = new Semaphore(capacity);
    }

    /** The future is done already if the work ran on the caller's thread, or was refused for lack of room. */
    <T> CompletableFuture<T> run(int size, Work<T> work) {
        if (room.availablePermits() == capacity && callersThreads.tryAcquire()) {
            try {
                return CompletableFuture.completedFuture(work.run(true));
            } catch (RuntimeException e) {
                return CompletableFuture.failedFuture(e);
            } finally {
                callersThreads.release();
            }
        }
        if (!room.tryAcquire(size)) {
            return CompletableFuture.failedFuture(refusal());
        }
        long queuedNanos = System.nanoTime();
        return CompletableFuture.supplyAsync(
                () -> {
                    room.release(size);
                    if (System.nanoTime() - queuedNanos > patienceNanos) {
                        throw refusal();
                    }
                    return work.run(false);
                },
                workers);
    }

    /** An outage also fills the queue, and then the caller should hear of that. */
    private ProblemException refusal() {
        return nodeIsReady.getAsBoolean()
                ? new ProblemException(
                        ErrorCode.OVERLOADED, "This node has more " + contents + " queued than it can do; retry later")
                : new ProblemException(ErrorCode.UNAVAILABLE, Link.NOT_READY);
    }
}
