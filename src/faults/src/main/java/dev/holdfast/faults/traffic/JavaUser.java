package dev.holdfast.faults.traffic;

import dev.holdfast.client.DeadlockException;
import dev.holdfast.client.Hold;
import dev.holdfast.client.HoldfastException;
import dev.holdfast.client.LockClient;
import dev.holdfast.client.LockOptions;
import dev.holdfast.client.ServiceUnavailableException;
import dev.holdfast.faults.history.Attempt;
import dev.holdfast.faults.history.Family;
import dev.holdfast.faults.history.Op;
import dev.holdfast.faults.history.Outcome;
import dev.holdfast.launcher.Database;
import dev.holdfast.protocol.ErrorCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** One of the threads that share a Java client. It relies on a hold for as long as the client says that it may. */
final class JavaUser implements Workload {
    private static final int THREADS = 2;
    private static final Duration LEASE = Duration.ofSeconds(3);
    private static final List<Family> FAMILIES = List.of(
            Family.PLAIN,
            Family.PLAIN,
            Family.ASSERTED,
            Family.READ_WRITE,
            Family.SEMAPHORE,
            Family.SLIM,
            Family.GROUP);

    private final Actor actor;
    private final LockClient client;
    private final boolean caching;
    private final GuardedCounters counters;
    private List<String> locks = List.of();
    private boolean shared;
    private long claim;

    private JavaUser(Actor actor, LockClient client, boolean caching, Database database) {
        this.actor = actor;
        this.client = client;
        this.caching = caching;
        counters = new GuardedCounters(database, actor.journal());
    }

    static LockClient startClient(
            Workers workers, String name, boolean caching, List<String> urls, String bearer, Database database) {
        List<String> ownOrder = new ArrayList<>(urls);
        Collections.rotate(ownOrder, caching ? 0 : 1);
        LockClient client = LockClient.builder()
                .url(ownOrder.toArray(String[]::new))
                .auth(() -> bearer)
                .leaseTime(LEASE)
                .caching(caching)
                .build();
        workers.repeat(name, THREADS, actor -> new JavaUser(actor, client, caching, database));
        return client;
    }

    @Override
    public void round() throws InterruptedException {
        // Coming straight back to the same lock is what finds it in the cache.
        if (locks.isEmpty() || actor.chance(60)) {
            actor.pause(150);
            String lock = actor.pickLock(FAMILIES);
            List<String> group = Family.GROUP.locks();
            locks = group.contains(lock) && !lock.equals(group.get(1)) ? List.of(lock, group.get(1)) : List.of(lock);
            shared = actor.reads(lock);
        }
        claim = actor.newClaim();
        Optional<Hold> hold = acquire();
        if (hold.isPresent()) {
            try {
                work(hold.get());
            } finally {
                close(hold.get());
            }
        }
    }

    private Optional<Hold> acquire() throws InterruptedException {
        Duration wait = Duration.ofMillis(actor.pick(List.of(0, 300, 2_000, 20_000)));
        LockOptions options = shared ? LockOptions.SHARED : LockOptions.DEFAULT;
        List<Attempt> attempts =
                locks.stream().map(lock -> begin(Op.ACQUIRE, lock)).toList();
        Outcome outcome = Outcome.UNKNOWN;
        try {
            Optional<Hold> hold = locks.size() == 1
                    ? client.tryAcquire(locks.get(0), wait, options)
                    : client.tryAcquireAll(locks, wait, options);
            for (int i = 0; i < locks.size() && hold.isPresent(); i++) {
                about(attempts.get(i), hold.get(), locks.get(i));
            }
            outcome = hold.isPresent() ? Outcome.OK : Outcome.BUSY;
            return hold;
        } catch (HoldfastException e) {
            attempts.forEach(attempt -> attempt.detail(e.toString()));
            outcome = outcomeOf(e);
            return Optional.empty();
        } finally {
            end(attempts, outcome);
        }
    }

    private static Outcome outcomeOf(HoldfastException failure) {
        if (failure instanceof ServiceUnavailableException || failure.code() == ErrorCode.OVERLOADED) {
            return Outcome.UNKNOWN;
        }
        if (failure instanceof DeadlockException) {
            return Outcome.DEADLOCK;
        }
        return failure.code() == ErrorCode.ENDED ? Outcome.ENDED : Outcome.UNEXPECTED;
    }

    private void work(Hold hold) throws InterruptedException {
        askTimeLeft(hold);
        String lock = hold.name();
        // Now and then long enough for a recall, a renewal or an eviction to arrive in the middle.
        long workMs = actor.random().nextInt(actor.chance(2) ? 1_200 : 8);
        counters.increment(lock, hold.fence(), workMs, op -> about(attempt(op, lock), hold, lock));
        askTimeLeft(hold);
    }

    private void askTimeLeft(Hold hold) {
        for (String lock : locks) {
            Attempt attempt = about(attempt(Op.IS_HELD, lock), hold, lock);
            long leftMs = hold.timeLeft().toMillis();
            actor.journal().add(leftMs > 0 ? attempt.validFor(leftMs).end(Outcome.OK) : attempt.end(Outcome.BUSY));
        }
    }

    private void close(Hold hold) {
        List<Attempt> attempts = locks.stream()
                .map(lock -> about(begin(Op.CLOSE, lock), hold, lock))
                .toList();
        try {
            hold.close();
            end(attempts, Outcome.OK);
        } catch (HoldfastException e) {
            attempts.forEach(attempt -> attempt.detail(e.toString()));
            end(attempts, outcomeOf(e));
        }
    }

    private Attempt attempt(Op op, String lock) {
        return actor.attempt(op, lock, claim).shared(shared).cached(caching);
    }

    private Attempt begin(Op op, String lock) {
        Attempt attempt = attempt(op, lock);
        actor.journal().begin(attempt);
        return attempt;
    }

    private static Attempt about(Attempt attempt, Hold hold, String lock) {
        return attempt.about(Tokens.sequencer(hold.token(lock)), hold.fence(lock));
    }

    private void end(List<Attempt> attempts, Outcome outcome) {
        attempts.forEach(attempt -> actor.journal().add(attempt.end(outcome)));
    }

    @Override
    public void finish() {
        counters.disconnect();
    }
}
