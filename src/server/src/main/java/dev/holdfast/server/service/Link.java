package dev.holdfast.server.service;

import dev.holdfast.server.store.Database;
import dev.holdfast.server.store.Hint;
import dev.holdfast.server.store.HintListener;
import dev.holdfast.server.store.StoreException;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The node's standing connection to the database: it waits for the database, reads hints, and sets readiness. */
final class Link implements Runnable {
    static final String NOT_READY = "This node cannot reach its database, or is stopping";

    private static final System.Logger LOG = System.getLogger(Link.class.getName());
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long SILENCE_NANOS = TimeUnit.SECONDS.toNanos(3);

    private final Database database;
    private final Dispatch dispatch;
    private final @Nullable Runnable preparation;
    private volatile boolean prepared;
    private volatile boolean connected;
    private volatile boolean stopping;
    private volatile long heardNanos;
    private String lastTrouble = "";

    /** The preparation, unless it is null because it is done, runs as soon as there is a database. */
    Link(Database database, Dispatch dispatch, @Nullable Runnable preparation) {
        this.database = database;
        this.dispatch = dispatch;
        this.preparation = preparation;
        this.prepared = preparation == null;
    }

    private void prepare() {
        if (!prepared && preparation != null) {
            preparation.run();
            prepared = true;
        }
    }

    boolean isPrepared() {
        return prepared;
    }

    boolean isReady() {
        return connected && !stopping && System.nanoTime() - heardNanos < SILENCE_NANOS;
    }

    void stop() {
        stopping = true;
    }

    @Override
    public void run() {
        while (!stopping) {
            try {
                prepare();
                listen();
            } catch (RuntimeException e) {
                connected = false;
                String trouble = e instanceof StoreException ? String.valueOf(e.getMessage()) : e.toString();
                if (!trouble.equals(lastTrouble)) {
                    LOG.log(Level.WARNING, "Holdfast is waiting for its database: " + trouble);
                    lastTrouble = trouble;
                }
                LockSupport.parkNanos(prepared ? RETRY_NANOS : 5 * RETRY_NANOS);
            }
        }
    }

    private void listen() {
        try (HintListener listener = new HintListener(database, dispatch.news::node)) {
            database.reconnect();
            catchUp();
            connected = true;
            if (!lastTrouble.isEmpty()) {
                LOG.log(Level.INFO, "Holdfast has its database");
                lastTrouble = "";
            }
            while (!stopping && hear(listener)) {
                heardNanos = System.nanoTime();
            }
        }
    }

    /** Returns false if the connection is lost, which alone does not mean that the database is. */
    private boolean hear(HintListener listener) {
        List<Hint> hints;
        try {
            hints = listener.next();
        } catch (StoreException e) {
            LockSupport.parkNanos(RETRY_NANOS / 10);
            return false;
        }
        // A node that was frozen for long may find hints pruned that it has not read.
        boolean wasAway = System.nanoTime() - heardNanos > TimeUnit.SECONDS.toNanos(Sweeper.HINT_SECONDS) / 2;
        if (dispatch.news.takeDoubt() || wasAway) {
            catchUp();
        }
        if (!hints.isEmpty()) {
            dispatch.inbox.execute(() -> dispatch.news.receive(hints));
        }
        return true;
    }

    private void catchUp() {
        heardNanos = System.nanoTime();
        dispatch.inbox.execute(dispatch.waits::stirAll);
        dispatch.watches.refreshAll();
        dispatch.threads.soon(dispatch.streams::retellAll);
    }
}
