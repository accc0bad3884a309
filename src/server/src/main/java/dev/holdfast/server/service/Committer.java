package dev.holdfast.server.service;

import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.server.config.NodeSettings;
import dev.holdfast.server.store.DatabaseClock;
import dev.holdfast.server.store.Loaded;
import dev.holdfast.server.store.LockStore;
import dev.holdfast.server.store.LockingTransaction;
import dev.holdfast.server.store.StepWrite;
import dev.holdfast.server.store.StoreException;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Group commit: takes whatever has queued while the last commit ran, and commits it together. It tries the short cut
 * first; what that cannot do takes the locked path; and what meets a locked row is put off, so that it never holds up
 * the rest.
 *
 * <p>One thread at a time has the committer's turn: a caller who finds it free, or else a thread of its own.
 */
final class Committer implements Runnable {
    private static final System.Logger LOG = System.getLogger(Committer.class.getName());
    private static final long FIRST_RETRY_MICROS = 200;
    private static final int MAX_RETRY_DOUBLINGS = 8;
    private static final long LINGER_MS = 20;
    /** Fewer than either server has request threads, so that a slow database cannot take them all. */
    private static final int MAX_LINGERING = 24;

    private record Attempt(Decision decision, StepWrite.Result result) {}

    private final NodeSettings settings;
    private final LockStore store;
    private final Dispatch dispatch;
    private final ShortCut shortCut;
    private final Semaphore lingering = new Semaphore(MAX_LINGERING);
    private final Set<Job> deferred = new HashSet<>();

    Committer(NodeSettings settings, LockStore store, DatabaseClock clock, Dispatch dispatch) {
        this.settings = settings;
        this.store = store;
        this.dispatch = dispatch;
        this.shortCut = new ShortCut(dispatch.memory, store, clock);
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
            deferred.forEach(job -> job.fail(ErrorCode.UNAVAILABLE, Inbox.STOPPING));
        }
    }

    /**
     * Queues a request's jobs, and stays a moment for their commit. Most are done by then, which spares two hand-overs
     * between threads and the cost of suspending the request.
     */
    void submit(List<Job> jobs) {
        // One who joins a line loses nothing by a moment's delay, and a commit of its own would hold up the next
        // release.
        boolean patient = jobs.size() == 1
                && jobs.get(0).command.mayCreate()
                && jobs.get(0).command.mayWait()
                && dispatch.memory.hadLine(jobs.get(0).command.locks().get(0));
        Inbox.Batch batch = dispatch.inbox.offer(jobs, patient ? Inbox.Haste.PATIENT : Inbox.Haste.BY_CALLER);
        if (batch != null) {
            run(batch);
        } else if (!patient && !jobs.isEmpty() && !dispatch.inbox.isBackedUp() && lingering.tryAcquire()) {
            try {
                jobs.get(jobs.size() - 1).awaitFirstLook(LINGER_MS);
            } finally {
                lingering.release();
            }
        }
    }

    private void run(Inbox.Batch batch) {
        try {
            batch.tasks().forEach(Runnable::run);
            List<Job> jobs = notOverdue(batch.jobs());
            commitLocked(settings.shortCut() && !jobs.isEmpty() ? commitUnlocked(jobs, true) : jobs);
        } catch (RuntimeException | Error e) {
            // The committer must live on, whatever went wrong: without it nothing is ever answered again.
            LOG.log(e instanceof StoreException ? Level.DEBUG : Level.ERROR, "A batch failed", e);
            dispatch.news.commitIsInDoubt();
            for (Job job : batch.jobs()) {
                job.fail(ErrorCode.UNAVAILABLE, StoreException.FOR_CALLERS);
            }
        } finally {
            dispatch.inbox.finish();
            batch.jobs().forEach(Job::markLookedAt);
        }
    }

    private List<Job> notOverdue(List<Job> jobs) {
        long now = System.nanoTime();
        List<Job> fresh = new ArrayList<>(jobs.size());
        for (Job job : jobs) {
            if (job.deferrals > 0) {
                deferred.remove(job);
            }
            if (job.isOverdue(now)) {
                job.fail(
                        ErrorCode.UNAVAILABLE, "The lock's row stayed locked by someone else, or the database is slow");
            } else if (!job.answer.isDone()) {
                fresh.add(job);
            }
        }
        return fresh;
    }

    /** Tries the short cut, and again with the locks that were stale read afresh. Returns the jobs that are left. */
    private List<Job> commitUnlocked(List<Job> jobs, boolean isFirstTry) {
        long startNanos = System.nanoTime();
        Loaded assumed;
        Attempt attempt;
        try {
            assumed = shortCut.assume(jobs, isFirstTry);
            if (assumed.locks().isEmpty()) {
                return jobs;
            }
            Decision decision = Decision.of(settings.rules(), assumed, jobs, dispatch.news);
            attempt = new Attempt(decision, store.writeIfUnchanged(decision.write()));
        } catch (RuntimeException e) {
            rethrowIfOutage(e);
            return jobs;
        }
        Set<String> refused = attempt.result.refused();
        dispatch.committed(attempt.decision, attempt.result, "short-cut", startNanos);
        if (attempt.result.isWhollyRefused()) {
            return jobs;
        }
        shortCut.refused(refused);
        if (refused.isEmpty() && attempt.decision.jobs().size() == jobs.size()) {
            return List.of();
        }
        List<Job> left = jobs.stream()
                .filter(job -> !assumed.covers(job.command)
                        || refused.contains(job.command.locks().get(0)))
                .toList();
        return isFirstTry && !refused.isEmpty() ? commitUnlocked(left, false) : left;
    }

    private void commitLocked(List<Job> jobs) {
        if (jobs.isEmpty()) {
            return;
        }
        long startNanos = System.nanoTime();
        Attempt attempt;
        try {
            attempt = store.inTransaction(transaction -> {
                Loaded loaded = load(transaction, jobs);
                Decision decision = Decision.of(settings.rules(), loaded, jobs, dispatch.news);
                return new Attempt(decision, transaction.commit(decision.write()));
            });
        } catch (RuntimeException e) {
            rethrowIfOutage(e);
            isolate(jobs, e instanceof StoreException store && store.isContention() ? null : e);
            return;
        }
        if (!attempt.result.refused().isEmpty()) {
            isolate(jobs, null);
            return;
        }
        dispatch.committed(attempt.decision, attempt.result, "locked", startNanos);
        if (attempt.decision.jobs().size() < jobs.size()) {
            Set<Job> done = new HashSet<>(attempt.decision.jobs());
            defer(jobs.stream().filter(job -> !done.contains(job)).toList());
        }
    }

    private Loaded load(LockingTransaction transaction, List<Job> jobs) {
        Set<String> names = new HashSet<>();
        Set<Long> leases = new HashSet<>();
        for (Job job : jobs) {
            names.addAll(job.command.locks());
            leases.add(job.command.lease());
        }
        leases.remove(0L);
        names.forEach(dispatch.memory::take);
        Loaded loaded = transaction.load(names, leases);
        loaded.leases().values().forEach(dispatch.memory::put);
        shortCut.loaded(names, loaded);
        return loaded;
    }

    /** After an outage nobody knows whether the commit happened. After any other failure, it did not. */
    private static void rethrowIfOutage(RuntimeException failure) {
        if (failure instanceof StoreException store && !store.isContention() && !store.isRejection()) {
            throw failure;
        }
    }

    /**
     * Halves a batch that failed until the lock at fault, and then the job, is alone, so that it takes no other with it.
     *
     * @param fault null if the batch only met something that somebody else has locked
     */
    private void isolate(List<Job> jobs, @Nullable RuntimeException fault) {
        List<String> names =
                jobs.stream().map(job -> job.command.locks().get(0)).distinct().toList();
        if (names.size() > 1) {
            Set<String> half = Set.copyOf(names.subList(0, names.size() / 2));
            jobs.stream()
                    .collect(Collectors.partitioningBy(
                            job -> half.contains(job.command.locks().get(0))))
                    .values()
                    .forEach(part -> commitLocked(notOverdue(part)));
        } else if (fault == null) {
            names.forEach(shortCut::avoid);
            defer(jobs);
        } else if (jobs.size() > 1) {
            commitLocked(notOverdue(jobs.subList(0, jobs.size() / 2)));
            commitLocked(notOverdue(jobs.subList(jobs.size() / 2, jobs.size())));
        } else {
            LOG.log(Level.ERROR, "A command failed", fault);
            jobs.get(0).fail(ErrorCode.UNAVAILABLE, "The service could not carry out this call; its log says why");
        }
    }

    private void defer(List<Job> jobs) {
        int fewest = MAX_RETRY_DOUBLINGS;
        for (Job job : jobs) {
            fewest = Math.min(fewest, job.deferrals++);
            deferred.add(job);
        }
        dispatch.threads.after(
                TimeUnit.MICROSECONDS.toNanos(FIRST_RETRY_MICROS << fewest), () -> dispatch.inbox.requeue(jobs));
    }
}
