package dev.holdfast.client;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one mutex over a client's state, with the means to put off whatever must not happen under it. Never nested. */
final class Guard {
    private final ReentrantLock mutex = new ReentrantLock();
    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, task -> Background.daemon("timer", task));
    private @Nullable List<Runnable> deferred;

    Guard() {
        timer.setRemoveOnCancelPolicy(true);
        // The thread goes when it has nothing to do, so there is no shutdown for a late alarm to race with.
        timer.setKeepAliveTime(1, TimeUnit.SECONDS);
        timer.allowCoreThreadTimeOut(true);
    }

    void enter() {
        mutex.lock();
    }

    void exit() {
        List<Runnable> due = deferred;
        deferred = null;
        mutex.unlock();
        if (due != null) {
            for (Runnable action : due) {
                action.run();
            }
        }
    }

    void run(Runnable action) {
        enter();
        try {
            action.run();
        } finally {
            exit();
        }
    }

    <T> T get(Supplier<T> action) {
        enter();
        try {
            return action.get();
        } finally {
            exit();
        }
    }

    /** Runs the action on this thread once it has left the guard, so that a thread it wakes finds the guard free. */
    void afterwards(Runnable action) {
        if (deferred == null) {
            deferred = new ArrayList<>();
        }
        deferred.add(action);
    }

    /** Runs a task that may block, or that is the user's, on a pooled thread. */
    void inBackground(Runnable task) {
        afterwards(() -> Background.run(task));
    }

    /** Runs the action under the guard at a moment of {@link System#nanoTime()}. */
    Future<?> at(long moment, Runnable action) {
        return timer.schedule(() -> run(action), moment - System.nanoTime(), TimeUnit.NANOSECONDS);
    }
}
