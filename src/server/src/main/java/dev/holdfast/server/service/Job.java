package dev.holdfast.server.service;

import dev.holdfast.core.Command;
import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.ProblemException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A command on its way to a commit. Its future completes on the committer's thread, so listeners must be quick. */
final class Job {
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** Who sent it. */
    enum Origin {
        /** A request of its own, which stays open while the command waits. */
        CALL,
        BATCH,
        NODE
    }

    final Command command;
    final Origin origin;
    final CompletableFuture<Answer> answer = new CompletableFuture<>();
    private final long createdNanos = System.nanoTime();
    int deferrals;

    Job(Command command, Origin origin) {
        this.command = command;
        this.origin = origin;
    }

    boolean isOverdue(long nowNanos) {
        return nowNanos - createdNanos > PATIENCE_NANOS;
    }

    void fail(ErrorCode code, String detail) {
        answer.completeExceptionally(new ProblemException(code, detail));
    }
}
