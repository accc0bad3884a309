package dev.holdfast.server.service;

import dev.holdfast.protocol.BatchKind;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** The node's side queues: one for each kind of slow work, so that a burst of one kind does not queue ahead of another. */
final class SideQueues {
    /** Short, so that what is served under overload is not stale; not zero, so that eager retries cannot spin. */
    static final Duration NEW_WORK_PATIENCE = Duration.ofSeconds(1);

    private static final Duration PATIENCE = Duration.ofSeconds(5);

    final SideQueue queries;
    final SideQueue newLeases;
    final SideQueue newStreams;

    private final SideQueue followUps;
    private final SideQueue mixed;
    private final SideQueue newWork;

    SideQueues(Threads threads, BooleanSupplier nodeIsReady) {
        queries = new SideQueue("queries", threads.side(SideQueue.AT_ONCE), PATIENCE, nodeIsReady);
        newLeases = new SideQueue("new leases", threads.side(SideQueue.AT_ONCE), PATIENCE, nodeIsReady);
        newStreams = new SideQueue("new streams", threads.side(1), PATIENCE, nodeIsReady);
        followUps = new SideQueue("batches", threads.side(1), PATIENCE, nodeIsReady);
        mixed = new SideQueue("batches", threads.side(1), PATIENCE, nodeIsReady);
        newWork = new SideQueue("batches", threads.side(1), NEW_WORK_PATIENCE, nodeIsReady);
    }

    SideQueue forBatches(BatchKind kind) {
        return switch (kind) {
            case FOLLOW_UPS -> followUps;
            case MIXED -> mixed;
            case NEW_WORK -> newWork;
        };
    }
}
