package dev.holdfast.server.service;

import dev.holdfast.core.Command;
import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.ProblemException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A command on its way to a commit. Its future completes in the committer's turn, so listeners must be quick. */
final class Job {
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** Who sent it. */
    enum Origin {
        /** A request of its own, which stays open while the command waits. */
        CALL,
        BATCH,
        NODE
    }

    /** A future would wrap any other exception and take a stack trace, so that refusing cost more than serving. */
    private static final class Refusal extends CompletionException {
        private static final long serialVersionUID = 1L;

        Refusal(ProblemException problem) {
            super(null, problem);
        }

        @Override
        public synchronized Throwable fillInStackTrace() {
            return this;
        }
    }

    final Command command;
    final Origin origin;
    final CompletableFuture<Answer> answer = new CompletableFuture<>();
    private final long createdNanos = System.nanoTime();
    private final CountDownLatch lookedAt = new CountDownLatch(1);
    int deferrals;

    Job(Command command, Origin origin) {
        this.command = command;
        this.origin = origin;
    }

    boolean isOverdue(long nowNanos) {
        return nowNanos - createdNanos > PATIENCE_NANOS;
    }

    void fail(ErrorCode code, String detail) {
        answer.completeExceptionally(new Refusal(new ProblemException(code, detail)));
        markLookedAt();
    }

    void markLookedAt() {
        lookedAt.countDown();
    }

    /** Waits at most this long for it to be answered, parked or put off. */
    void awaitFirstLook(long millis) {
        try {
            boolean unused = lookedAt.await(millis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
