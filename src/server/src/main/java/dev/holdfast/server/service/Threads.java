package dev.holdfast.server.service;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.holdfast.server.store.StoreException;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The node's threads, whose number does not grow with the calls that wait. They are its own rather than the server's managed ones, so that
 * they run from the start of deployment to the end of undeployment, and no other application can use them up.
 */
final class Threads {
    private static final System.Logger LOG = System.getLogger(Threads.class.getName());
    private static final int STREAM_WRITERS = 8;
    private static final int MAX_STREAM_WRITERS = 2_048;
    private static final long STOP_SECONDS = 10;

    private final ScheduledThreadPoolExecutor alarms = scheduler("holdfast-alarm", 1);
    private final ScheduledThreadPoolExecutor upkeep = scheduler("holdfast-upkeep", 2);
    private final ExecutorService replies =
            pool("holdfast-reply", Runtime.getRuntime().availableProcessors());
    private final ThreadPoolExecutor streams = pool("holdfast-stream", STREAM_WRITERS);
    private final List<ExecutorService> sides = new ArrayList<>();
    private long streamWritesSeen;

    /** New threads for a side queue. */
    synchronized Executor side(int size) {
        ExecutorService side = pool("holdfast-side", size);
        sides.add(side);
        return side;
    }

    /** For short replies, which fit the socket's buffer and so never block. */
    Executor replies() {
        return replies;
    }

    /** For writes that a slow reader could hold up. */
    Executor streams() {
        return streams;
    }

    /** Some servers block a writer for as long as its reader does not read. Others then take over the queue. */
    void replaceStuckWriters() {
        long finished = streams.getCompletedTaskCount();
        int size = streams.getCorePoolSize();
        int active = streams.getActiveCount();
        if (finished == streamWritesSeen && active >= size && size < MAX_STREAM_WRITERS) {
            streams.setMaximumPoolSize(size + STREAM_WRITERS);
            streams.setCorePoolSize(size + STREAM_WRITERS);
        } else if (size >= active + 2 * STREAM_WRITERS) {
            streams.setCorePoolSize(size - STREAM_WRITERS);
            streams.setMaximumPoolSize(size - STREAM_WRITERS);
        }
        streamWritesSeen = finished;
    }

    /** Runs a task that does not block. */
    @CanIgnoreReturnValue
    Future<?> after(long nanos, Runnable task) {
        return alarms.schedule(task, nanos, TimeUnit.NANOSECONDS);
    }

    /** Repeats a task that may use the database. */
    void every(long millis, Runnable task) {
        var unused = upkeep.scheduleWithFixedDelay(() -> runLogged(task), millis, millis, TimeUnit.MILLISECONDS);
    }

    /** Runs a task that may use the database. */
    void soon(Runnable task) {
        upkeep.execute(() -> runLogged(task));
    }

    /** An outage is logged once, where readiness follows it, and not by each task that meets it. */
    static void runLogged(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException e) {
            LOG.log(e instanceof StoreException ? Level.DEBUG : Level.ERROR, "Upkeep failed", e);
        }
    }

    static Thread start(String name, Runnable task) {
        Thread thread = named(name).newThread(task);
        thread.start();
        return thread;
    }

    static void join(Thread thread) throws InterruptedException {
        thread.join(TimeUnit.SECONDS.toMillis(STOP_SECONDS));
    }

    /** Lets the last replies go out. */
    synchronized void stop() throws InterruptedException {
        upkeep.shutdownNow();
        alarms.shutdownNow();
        for (ExecutorService side : sides) {
            side.shutdown();
            if (!side.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)) {
                // What still waits has waited too long, and only refuses its request.
                side.shutdownNow().forEach(Runnable::run);
            }
        }
        for (ExecutorService executor : List.of(replies, streams, upkeep, alarms)) {
            executor.shutdown();
            if (!executor.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)) {
                executor.shutdownNow();
            }
        }
    }

    private static ScheduledThreadPoolExecutor scheduler(String name, int size) {
        ScheduledThreadPoolExecutor scheduler =
                new ScheduledThreadPoolExecutor(size, named(name), new ThreadPoolExecutor.DiscardPolicy());
        scheduler.setRemoveOnCancelPolicy(true);
        scheduler.prestartAllCoreThreads();
        return scheduler;
    }

    private static ThreadPoolExecutor pool(String name, int size) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                size, size, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), named(name), (task, full) -> task.run());
        pool.prestartAllCoreThreads();
        return pool;
    }

    private static ThreadFactory named(String name) {
        return task -> {
            Thread thread = new Thread(null, task, name, 0, false);
            thread.setDaemon(true);
            thread.setContextClassLoader(Threads.class.getClassLoader());
            return thread;
        };
    }
}
