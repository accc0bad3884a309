package dev.holdfast.server.service;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.holdfast.core.Command;
import dev.holdfast.protocol.ErrorCode;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The committer's bounded queue. What keeps or ends a hold goes ahead of new work, and is refused much later. */
final class Inbox {
    static final String STOPPING = "This node is stopping; retry, on another node if there is one";

    private static final int MAX_NEW_WORK = 5_000;
    private static final int MAX_URGENT = 50_000;
    /** Each lock of a batch may take one of the database's advisory locks, of which there are some thousands. */
    private static final int LOCKS_PER_BATCH = 1_000;
    /** The share of a batch that is kept for new work, so that it never starves. */
    private static final int LOCKS_FOR_NEW_WORK = 100;

    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    /**
     * What the committer does next.
     *
     * @param tasks to run before the jobs
     */
    record Batch(List<Runnable> tasks, List<Job> jobs) {}

    /** When, and on which thread, an idle committer is to commit what is offered. */
    enum Haste {
        /** After a moment, so that it may share the next commit. */
        PATIENT,
        BY_CALLER,
        BY_COMMITTER
    }

    private final Deque<Job> urgent = new ArrayDeque<>();
    private final Deque<Job> newWork = new ArrayDeque<>();
    private final List<Runnable> tasks = new ArrayList<>();
    private boolean closed;
    /** Whether some thread has the committer's turn. */
    private boolean taken;
    /** Whether anything queued should be committed at once, rather than by {@link #patientUntilNanos}. */
    private boolean pressing;

    private long patientUntilNanos;

    /**
     * Queues one request's jobs, keeping their order, or refuses those for which there is no room.
     *
     * @return if nobody is committing, a batch for the caller to commit, after which it calls {@link #finish}
     */
    @CanIgnoreReturnValue
    @Nullable
    Batch offer(List<Job> jobs, Haste haste) {
        boolean patient = haste == Haste.PATIENT;
        Batch batch = null;
        List<Job> refused = new ArrayList<>(0);
        boolean anyNewWork = jobs.stream().anyMatch(job -> job.command.isNewWork());
        boolean stopping;
        synchronized (this) {
            stopping = closed;
            if (patient && isEmpty()) {
                patientUntilNanos = System.nanoTime() + PATIENCE_NANOS;
                wakeCommitter();
            }
            boolean asNewWork = anyNewWork && newWork.size() < MAX_NEW_WORK;
            for (Job job : jobs) {
                if (!closed && asNewWork) {
                    newWork.add(job);
                } else if (!closed && !job.command.isNewWork() && urgent.size() < MAX_URGENT) {
                    urgent.add(job);
                } else {
                    refused.add(job);
                }
            }
            pressing |= !patient && !isEmpty();
            if (haste == Haste.BY_COMMITTER) {
                wakeCommitter();
            } else if (pressing && !taken) {
                batch = drain();
            }
        }
        for (Job job : refused) {
            job.fail(
                    stopping ? ErrorCode.UNAVAILABLE : ErrorCode.OVERLOADED,
                    stopping ? STOPPING : "This node has more work queued than it can do; retry later");
        }
        return batch;
    }

    /** Queues jobs that are the node's own, or were admitted once already. */
    void requeue(List<Job> jobs) {
        synchronized (this) {
            if (!closed) {
                urgent.addAll(jobs);
                pressing = true;
                wakeCommitter();
                return;
            }
        }
        jobs.forEach(job -> job.fail(ErrorCode.UNAVAILABLE, STOPPING));
    }

    /** Runs a command of the node's own whose outcome does not matter, because the timer makes up for a failure. */
    void submit(Command command) {
        requeue(List.of(new Job(command, Job.Origin.NODE)));
    }

    /** Runs a command of the node's own. The listener gets its answer, or null if it failed. */
    void submit(Command command, Consumer<@Nullable Answer> listener) {
        Job job = new Job(command, Job.Origin.NODE);
        var unused = job.answer.whenComplete((answer, failure) -> listener.accept(answer));
        requeue(List.of(job));
    }

    /** Runs many commands of the node's own, a few at a time, so that callers' commands get in between. */
    CompletableFuture<@Nullable Void> trickle(List<? extends Command> commands, Consumer<@Nullable Answer> listener) {
        if (commands.isEmpty()) {
            return CompletableFuture.completedFuture(null);
        }
        int count = Math.min(commands.size(), LOCKS_PER_BATCH / 2);
        List<Job> jobs = commands.subList(0, count).stream()
                .map(command -> new Job(command, Job.Origin.NODE))
                .toList();
        CompletableFuture<?>[] heard = jobs.stream()
                .map(job -> job.answer.handle((answer, failure) -> {
                    listener.accept(answer);
                    return job;
                }))
                .toArray(CompletableFuture<?>[]::new);
        requeue(jobs);
        return CompletableFuture.allOf(heard)
                .thenCompose(done -> trickle(commands.subList(count, commands.size()), listener));
    }

    /** Runs a task in the committer's turn, after everything that has been committed so far was delivered. */
    synchronized void execute(Runnable task) {
        tasks.add(task);
        pressing = true;
        wakeCommitter();
    }

    /** Waits for work, and takes whatever has queued. Returns null once it is closed and empty. */
    synchronized @Nullable Batch take() throws InterruptedException {
        while (true) {
            long patience = pressing || closed ? 0 : patientUntilNanos - System.nanoTime();
            if (taken || (isEmpty() && !closed)) {
                wait();
            } else if (isEmpty()) {
                return null;
            } else if (patience > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, patience);
            } else {
                return drain();
            }
        }
    }

    /** Ends the turn that came with a batch. */
    synchronized void finish() {
        taken = false;
        if (closed || !isEmpty()) {
            notifyAll();
        }
    }

    private void wakeCommitter() {
        if (!taken) {
            notifyAll();
        }
    }

    private boolean isEmpty() {
        return urgent.isEmpty() && newWork.isEmpty() && tasks.isEmpty();
    }

    private Batch drain() {
        taken = true;
        if (isBackedUp()) {
            notifyAll();
        }
        Batch batch = new Batch(List.copyOf(tasks), new ArrayList<>());
        tasks.clear();
        int room = move(urgent, batch.jobs, LOCKS_PER_BATCH - LOCKS_FOR_NEW_WORK);
        move(newWork, batch.jobs, Math.max(0, room) + LOCKS_FOR_NEW_WORK);
        pressing = !isEmpty();
        return batch;
    }

    private static int move(Deque<Job> from, List<Job> to, int room) {
        int left = room;
        while (left > 0 && !from.isEmpty()) {
            Job job = from.remove();
            to.add(job);
            left -= job.command.locks().size();
        }
        return left;
    }

    synchronized boolean isBackedUp() {
        return newWork.size() > MAX_NEW_WORK / 2;
    }

    /** Waits at most this long for it not to be backed up. */
    synchronized void awaitRoom(Duration patience) {
        long until = System.nanoTime() + patience.toNanos();
        try {
            for (long left = patience.toNanos(); left > 0 && isBackedUp(); left = until - System.nanoTime()) {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    synchronized int size() {
        return urgent.size() + newWork.size();
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }
}
