package dev.holdfast.server.service;

import dev.holdfast.core.Settle;
import dev.holdfast.server.store.KeyStore;
import dev.holdfast.server.store.LeaseStore;
import dev.holdfast.server.store.Upkeep;
import jakarta.annotation.PostConstruct;
import jakarta.ejb.ConcurrencyManagement;
import jakarta.ejb.ConcurrencyManagementType;
import jakarta.ejb.DependsOn;
import jakarta.ejb.EJB;
import jakarta.ejb.Schedule;
import jakarta.ejb.Singleton;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/**
 * The timer that ends stale leases and sequencers, and removes idle locks and old rows. Every node runs it; they share
 * the work by skipping each other's rows. No guarantee depends on it but liveness.
 */
@Singleton
@DependsOn("Node")
@ConcurrencyManagement(ConcurrencyManagementType.BEAN)
@TransactionManagement(TransactionManagementType.BEAN)
public class Sweeper {
    static final long HINT_SECONDS = 20;

    private static final long CHORE_NANOS = TimeUnit.MILLISECONDS.toNanos(150);
    private static final int LEASES_PER_SWEEP = 1_000;
    private static final int REST_PER_WORK = 20;

    @EJB
    private Node node;

    private final AtomicBoolean sweeping = new AtomicBoolean();
    /** Keeps a lock whose row stays locked from being queued again at every sweep. */
    private final Set<String> settling = ConcurrentHashMap.newKeySet();

    private Engine engine;
    private Upkeep upkeep;
    private KeyStore keys;
    private String walkedTo = "";
    private long keysRestUntilNanos = System.nanoTime();

    @PostConstruct
    void start() {
        engine = node.engine();
        upkeep = new Upkeep(engine.database);
        keys = new KeyStore(engine.database);
    }

    @Schedule(second = "*", minute = "*", hour = "*", persistent = false)
    void sweep() {
        if (!engine.isReady() || !sweeping.compareAndSet(false, true)) {
            return;
        }
        try {
            List.<Runnable>of(
                            () -> settle(upkeep.dueLocks()),
                            this::finishLeases,
                            () -> settle(upkeep.locksWithExpiredSequencers()),
                            () -> repeatWhile(this::walkOn),
                            () -> repeatWhile(this::pruneHistory),
                            () -> repeatWhile(() -> upkeep.pruneHints(HINT_SECONDS) == Upkeep.CHUNK),
                            upkeep::pruneCaps,
                            this::retireKeys,
                            engine.tokens()::refresh)
                    .forEach(Threads::runLogged);
        } finally {
            sweeping.set(false);
        }
    }

    private void finishLeases() {
        List<Long> overdue = engine.leases.overdue(LEASES_PER_SWEEP);
        if (overdue.isEmpty()) {
            return;
        }
        long start = System.nanoTime();
        List<Long> emptied = new ArrayList<>();
        for (LeaseStore.Stored stored : engine.leases.read(overdue)) {
            if (!stored.lease().live() && System.nanoTime() - start < CHORE_NANOS) {
                List<String> locks = engine.leases.locksOf(stored.lease().id());
                settle(locks);
                if (locks.isEmpty()) {
                    emptied.add(stored.lease().id());
                }
            }
        }
        engine.leases.remove(emptied);
    }

    private boolean walkOn() {
        Upkeep.Stretch stretch = upkeep.walk(walkedTo, engine.settings.idleSeconds());
        walkedTo = stretch.last();
        settle(stretch.expired());
        return stretch.removed() > 0 && !walkedTo.isEmpty();
    }

    private boolean pruneHistory() {
        return upkeep.pruneHistory(engine.settings.historyRows(), engine.settings.historyDays()) > Upkeep.CHUNK / 2;
    }

    /** With many locks this is slow, and one long hold makes it recur, so it gets only a small share of the time. */
    private void retireKeys() {
        long start = System.nanoTime();
        if (start - keysRestUntilNanos >= 0) {
            try {
                keys.retire();
            } finally {
                keysRestUntilNanos = start + REST_PER_WORK * (System.nanoTime() - start);
            }
        }
    }

    private void settle(Collection<String> locks) {
        List<String> fresh = new ArrayList<>(locks);
        fresh.removeIf(lock -> !settling.add(lock));
        var unused = engine.dispatch
                .inbox
                .trickle(fresh.stream().map(Settle::new).toList(), answer -> {})
                .thenRun(() -> fresh.forEach(settling::remove));
    }

    /** Goes on while there is more, but leaves the rest for the next sweep rather than hog the database. */
    private static void repeatWhile(BooleanSupplier chunk) {
        long start = System.nanoTime();
        boolean more = true;
        while (more && System.nanoTime() - start < CHORE_NANOS) {
            more = chunk.getAsBoolean();
        }
    }
}
