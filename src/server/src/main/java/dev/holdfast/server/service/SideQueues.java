package dev.holdfast.server.service;

import dev.holdfast.protocol.BatchKind;
import dev.holdfast.protocol.Limits;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** The node's side queues: one for each kind of slow work, so that a burst of one kind delays no other. */
final class SideQueues {
    private static final int REQUESTS = 1_000;
    private static final int BATCH_BYTES = 16 * Limits.BODY_BYTES;
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    /** Short, so that what is served under overload is not stale; not zero, so that eager retries cannot spin. */
    static final Duration NEW_WORK_PATIENCE = Duration.ofSeconds(1);

    final SideQueue queries;
    final SideQueue leaseSetUps;

    private final SideQueue followUps;
    private final SideQueue mixed;
    private final SideQueue newWork;

    SideQueues(Threads threads, BooleanSupplier nodeIsReady) {
        // Two threads each, which leaves one connection of their lanes to other work.
        queries = new SideQueue("queries", threads.side(2), REQUESTS, PATIENCE, nodeIsReady);
        leaseSetUps = new SideQueue("new leases and streams", threads.side(2), REQUESTS, PATIENCE, nodeIsReady);
        followUps = new SideQueue("batches", threads.side(1), BATCH_BYTES, PATIENCE, nodeIsReady);
        mixed = new SideQueue("batches", threads.side(1), BATCH_BYTES, PATIENCE, nodeIsReady);
        newWork = new SideQueue("batches", threads.side(1), BATCH_BYTES, NEW_WORK_PATIENCE, nodeIsReady);
    }

    /** Its sizes are in bytes. */
    SideQueue forBatches(BatchKind kind) {
        return switch (kind) {
            case FOLLOW_UPS -> followUps;
            case MIXED -> mixed;
            case NEW_WORK -> newWork;
        };
    }
}
