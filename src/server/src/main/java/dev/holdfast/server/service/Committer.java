package dev.holdfast.server.service;

import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.server.config.NodeSettings;
import dev.holdfast.server.store.DatabaseClock;
import dev.holdfast.server.store.LockStore;
import dev.holdfast.server.store.LockingTransaction;
import dev.holdfast.server.store.StepWrite;
import dev.holdfast.server.store.StoreException;
import dev.holdfast.server.store.StoredLock;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Group commit: one thread takes whatever has queued while the last commit ran, and commits it together. It tries the
 * short cut first; what that cannot do takes the locked path; and what meets a locked row is put off, so that it never
 * holds up the rest.
 */
final class Committer implements Runnable {
    private static final System.Logger LOG = System.getLogger(Committer.class.getName());
    private static final long FIRST_RETRY_MICROS = 200;
    private static final int MAX_RETRY_DOUBLINGS = 8;

    private record Attempt(Decision decision, StepWrite.Result result) {}

    private final NodeSettings settings;
    private final LockStore store;
    private final DatabaseClock clock;
    private final Dispatch dispatch;
    private final ShortCut shortCut;

    Committer(NodeSettings settings, LockStore store, DatabaseClock clock, Dispatch dispatch) {
        this.settings = settings;
        this.store = store;
        this.clock = clock;
        this.dispatch = dispatch;
        this.shortCut = new ShortCut(dispatch.memory);
    }

    @Override
    public void run() {
        try {
            for (Inbox.Batch batch = dispatch.inbox.take(); batch != null; batch = dispatch.inbox.take()) {
                run(batch);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            dispatch.waits.abandon();
        }
    }

    private void run(Inbox.Batch batch) {
        try {
            batch.tasks().forEach(Runnable::run);
            List<Job> jobs = notOverdue(batch.jobs());
            commitLocked(settings.shortCut() && !jobs.isEmpty() ? commitFromMemory(jobs) : jobs);
        } catch (RuntimeException | Error e) {
            // The thread must live on, whatever went wrong: without it nothing is ever answered again.
            LOG.log(e instanceof StoreException ? Level.DEBUG : Level.ERROR, "A batch failed", e);
            for (Job job : batch.jobs()) {
                job.fail(ErrorCode.UNAVAILABLE, StoreException.FOR_CALLERS);
            }
        }
    }

    private static List<Job> notOverdue(List<Job> jobs) {
        long now = System.nanoTime();
        List<Job> fresh = new ArrayList<>(jobs.size());
        for (Job job : jobs) {
            if (job.isOverdue(now)) {
                job.fail(
                        ErrorCode.UNAVAILABLE, "The lock's row stayed locked by someone else, or the database is slow");
            } else if (!job.answer.isDone()) {
                fresh.add(job);
            }
        }
        return fresh;
    }

    /** Returns the jobs that are left for the locked path. */
    private List<Job> commitFromMemory(List<Job> jobs) {
        long startNanos = System.nanoTime();
        LockingTransaction.Loaded assumed = shortCut.assume(jobs, clock.now());
        if (assumed.locks().isEmpty()) {
            return jobs;
        }
        List<String> guessedNew = new ArrayList<>();
        assumed.locks().forEach((name, stored) -> {
            if (!stored.hasRow()) {
                guessedNew.add(name);
            }
        });
        Attempt attempt;
        try {
            Decision decision = Decision.of(settings.rules(), assumed, jobsWithin(assumed, jobs), dispatch.news);
            attempt = new Attempt(decision, store.writeIfUnchanged(decision.write()));
        } catch (RuntimeException e) {
            rethrowIfOutage(e);
            return jobs;
        }
        Set<String> refused = attempt.result.refused();
        guessedNew.forEach(name -> shortCut.learn(!refused.contains(name)));
        dispatch.committed(attempt.decision, attempt.result, "short-cut", startNanos);
        if (refused.isEmpty() && attempt.decision.jobs().size() == jobs.size()) {
            return List.of();
        }
        return jobs.stream()
                .filter(job -> !isWithin(assumed, job)
                        || refused.contains(job.command.locks().get(0)))
                .toList();
    }

    private void commitLocked(List<Job> jobs) {
        if (jobs.isEmpty()) {
            return;
        }
        long startNanos = System.nanoTime();
        Attempt attempt;
        try {
            attempt = store.inTransaction(transaction -> {
                LockingTransaction.Loaded loaded = load(transaction, jobs);
                Decision decision = Decision.of(settings.rules(), loaded, jobsWithin(loaded, jobs), dispatch.news);
                return new Attempt(decision, transaction.commit(decision.write()));
            });
        } catch (RuntimeException e) {
            rethrowIfOutage(e);
            isolate(jobs, e);
            return;
        }
        if (!attempt.result.refused().isEmpty()) {
            defer(jobs);
            return;
        }
        dispatch.committed(attempt.decision, attempt.result, "locked", startNanos);
        if (attempt.decision.jobs().size() < jobs.size()) {
            Set<Job> done = new HashSet<>(attempt.decision.jobs());
            defer(jobs.stream().filter(job -> !done.contains(job)).toList());
        }
    }

    private LockingTransaction.Loaded load(LockingTransaction transaction, List<Job> jobs) {
        Set<String> names = new HashSet<>();
        Set<Long> leases = new HashSet<>();
        for (Job job : jobs) {
            names.addAll(job.command.locks());
            leases.add(job.command.lease());
        }
        leases.remove(0L);
        names.forEach(dispatch.memory::take);
        LockingTransaction.Loaded loaded = transaction.load(names, leases);
        loaded.leases().values().forEach(dispatch.memory::put);
        for (Job job : jobs) {
            StoredLock stored = loaded.locks().get(job.command.locks().get(0));
            if (stored != null && job.command.mayCreate()) {
                shortCut.learn(!stored.hasRow());
            }
        }
        return loaded;
    }

    private static List<Job> jobsWithin(LockingTransaction.Loaded state, List<Job> jobs) {
        List<Job> within = new ArrayList<>(jobs.size());
        for (Job job : jobs) {
            if (isWithin(state, job)) {
                within.add(job);
            }
        }
        return within;
    }

    private static boolean isWithin(LockingTransaction.Loaded state, Job job) {
        long lease = job.command.lease();
        return state.locks().keySet().containsAll(job.command.locks())
                && (lease == 0 || state.leases().containsKey(lease));
    }

    /** After an outage nobody knows whether the commit happened. After any other failure, it did not. */
    private static void rethrowIfOutage(RuntimeException failure) {
        if (failure instanceof StoreException store && !store.isContention() && !store.isRejection()) {
            throw failure;
        }
    }

    /** Halves a failed batch until the job that fails is alone, so that it takes no other with it. */
    private void isolate(List<Job> jobs, RuntimeException failure) {
        if (jobs.size() > 1) {
            commitLocked(notOverdue(jobs.subList(0, jobs.size() / 2)));
            commitLocked(notOverdue(jobs.subList(jobs.size() / 2, jobs.size())));
        } else if (failure instanceof StoreException store && store.isContention()) {
            defer(jobs);
        } else {
            LOG.log(Level.ERROR, "A command failed", failure);
            jobs.get(0).fail(ErrorCode.UNAVAILABLE, "The service could not carry out this call; its log says why");
        }
    }

    private void defer(List<Job> jobs) {
        int fewest = MAX_RETRY_DOUBLINGS;
        for (Job job : jobs) {
            fewest = Math.min(fewest, job.deferrals++);
        }
        dispatch.threads.after(
                TimeUnit.MICROSECONDS.toNanos(FIRST_RETRY_MICROS << fewest), () -> dispatch.inbox.requeue(jobs));
    }
}
