package dev.holdfast.client;

import java.lang.System.Logger.Level;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks that may block. Before a thread starts on a task it calls one more for the tasks behind, so no task waits
 * for another, and yet 10,000 short ones do not take 10,000 threads.
 */
final class Background {
    private static final Queue<Runnable> TASKS = new ConcurrentLinkedQueue<>();
    private static final AtomicBoolean HELP_COMING = new AtomicBoolean();
    private static final Executor THREADS = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, 5, TimeUnit.SECONDS, new SynchronousQueue<>(), task -> daemon("worker", task));

    private Background() {}

    static void run(Runnable task) {
        TASKS.add(task);
        callHelp();
    }

    static Thread daemon(String role, Runnable task) {
        Thread thread = new Thread(null, task, "holdfast-" + role, 0, false);
        thread.setDaemon(true);
        return thread;
    }

    /** The logger is looked up only now, because starting the logging system costs a short-lived process dearly. */
    static void log(Level level, String message, @Nullable Throwable cause) {
        System.getLogger("dev.holdfast.client").log(level, message, cause);
    }

    /** Sees to it that a thread comes for any tasks that are left. */
    static void callHelp() {
        if (!TASKS.isEmpty() && HELP_COMING.compareAndSet(false, true) && !tryToRun(THREADS, Background::work)) {
            HELP_COMING.set(false);
        }
    }

    /** Returns false if the task needed a new thread, and the process can start no more. */
    static boolean tryToRun(Executor threads, Runnable task) {
        try {
            threads.execute(task);
            return true;
        } catch (OutOfMemoryError noThread) {
            log(Level.WARNING, "Could not start a thread; its work waits for the next attempt", noThread);
            return false;
        }
    }

    private static void work() {
        HELP_COMING.set(false);
        for (Runnable task = TASKS.poll(); task != null; task = TASKS.poll()) {
            callHelp();
            try {
                task.run();
            } catch (RuntimeException e) {
                log(Level.WARNING, "A callback failed", e);
            }
            // A callback that leaves its thread interrupted must not disturb the next one.
            Thread.interrupted();
        }
    }
}
