package dev.holdfast.server.service;

import dev.holdfast.core.BreakDeadlock;
import dev.holdfast.core.Deadlocks;
import dev.holdfast.core.Watch;
import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.ProblemException;
import dev.holdfast.server.auth.Bearers;
import dev.holdfast.server.config.Environment;
import dev.holdfast.server.config.NodeSettings;
import dev.holdfast.server.config.StartupException;
import dev.holdfast.server.store.Database;
import dev.holdfast.server.store.KeyStore;
import dev.holdfast.server.store.LeaseStore;
import dev.holdfast.server.store.LockStore;
import dev.holdfast.server.store.Overview;
import dev.holdfast.server.store.StoreException;
import dev.holdfast.server.store.WaitGraph;
import dev.holdfast.server.token.LockTokens;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;

/** The parts of a running node, put together, started and stopped. */
public final class Engine {
    private static final long STREAM_TICK_MS = 50;
    private static final long DEADLOCK_SEARCH_MS = 300;

    final NodeSettings settings;
    final Database database;
    final LeaseStore leases;
    final Dispatch dispatch;
    final Committer committer;
    final SideQueues sideQueues;

    private final Bearers bearers;
    private final LockTokens tokens;
    private final LockStore store;
    private final Link link;
    private final Thread committerThread;
    private final Thread linkThread;

    Engine(Environment environment) {
        settings = NodeSettings.read(environment);
        database = new Database(environment);
        bearers = new Bearers(environment);
        tokens = new LockTokens(new KeyStore(database));
        leases = new LeaseStore(database);
        store = new LockStore(database);
        boolean prepared = tryToPrepare();

        Threads threads = new Threads();
        dispatch = new Dispatch(threads, database.clock(), leases);
        link = new Link(database, dispatch, prepared ? null : this::prepare);
        committer = new Committer(settings, store, database.clock(), dispatch);
        sideQueues = new SideQueues(threads, link::isReady);
        committerThread = Threads.start("holdfast-commit", committer);
        linkThread = Threads.start("holdfast-link", link);
        threads.every(STREAM_TICK_MS, this::tendStreams);
        threads.every(STREAM_TICK_MS, dispatch.streams::tick);
        threads.every(STREAM_TICK_MS, threads::replaceStuckWriters);
        threads.every(Watch.LASTS_MS / 4, dispatch.watches::refreshAll);
        threads.every(DEADLOCK_SEARCH_MS, this::breakDeadlocks);
    }

    /** A database that is down is waited for. One that turns the settings away will not come right by waiting. */
    private boolean tryToPrepare() {
        try {
            prepare();
            return true;
        } catch (StoreException e) {
            if (e.isMisconfiguration()) {
                store.close();
                database.close();
                throw new StartupException(
                        "the database refuses HOLDFAST_DB_URL, HOLDFAST_DB_USER or HOLDFAST_DB_PASSWORD: "
                                + e.getMessage());
            }
            return false;
        }
    }

    private void prepare() {
        database.prepareSchema(settings.migrate());
        tokens.refresh();
        store.warmUp();
    }

    /** Without the database a stream would seem alive and hear nothing. Once closed, its client tries another node. */
    private void tendStreams() {
        if (!isReady()) {
            dispatch.subscribers.closeAll();
        }
        dispatch.subscribers.tick();
    }

    private void breakDeadlocks() {
        if (isReady()) {
            for (Deadlocks.Deadlock deadlock : Deadlocks.find(new WaitGraph(database).read())) {
                dispatch.inbox.submit(new BreakDeadlock(deadlock));
            }
        }
    }

    public boolean isReady() {
        return link.isReady();
    }

    public void requireReady() {
        if (!isReady()) {
            throw new ProblemException(ErrorCode.UNAVAILABLE, Link.NOT_READY);
        }
    }

    public void requireSchema() {
        if (!link.isPrepared()) {
            throw new ProblemException(ErrorCode.UNAVAILABLE, "This node is waiting for its database");
        }
    }

    public NodeSettings settings() {
        return settings;
    }

    public Bearers bearers() {
        return bearers;
    }

    public LockTokens tokens() {
        return tokens;
    }

    /** Where to write a short reply, so that the committer can go on. */
    public Executor replies() {
        return dispatch.threads.replies();
    }

    /** Where to write what a slow reader could hold up. */
    public Executor streams() {
        return dispatch.threads.streams();
    }

    public <T> CompletableFuture<T> overview(Function<Overview, T> query) {
        return sideQueues.queries.run(onCallersThread -> query.apply(new Overview(database)));
    }

    public byte[] metrics() {
        return dispatch.metrics.scrape();
    }

    /** Commits what has queued, answers the calls that wait, and ends the streams. It may be called twice. */
    public void stop() {
        link.stop();
        dispatch.inbox.close();
        try {
            Threads.join(committerThread);
            dispatch.subscribers.closeAll();
            dispatch.threads.stop();
            Threads.join(linkThread);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    void close() {
        stop();
        store.close();
        database.close();
    }
}
