package dev.holdfast.workloads;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Work on many threads. They are daemons, so that a service that hangs cannot keep the process alive. */
public final class Threads {
    private static final long STACK_BYTES = 512 << 10;

    /** Does one of a number of items, on one of a number of threads. */
    public interface Job {
        void run(int thread, int item) throws Exception;
    }

    private Threads() {}

    static Thread daemon(Runnable work) {
        Thread thread = new Thread(null, work, "load", STACK_BYTES);
        thread.setDaemon(true);
        return thread;
    }

    /** Returns when all items are done; the first failure ends the rest. */
    public static void forEach(int threads, int items, Job job) {
        AtomicInteger next = new AtomicInteger();
        List<Callable<Integer>> workers = new ArrayList<>();
        for (int i = 0; i < threads; i++) {
            int thread = i;
            workers.add(() -> {
                try {
                    for (int item = next.getAndIncrement(); item < items; item = next.getAndIncrement()) {
                        job.run(thread, item);
                    }
                    return thread;
                } finally {
                    next.set(items);
                }
            });
        }
        ExecutorService pool = Executors.newCachedThreadPool(Threads::daemon);
        try {
            for (Future<Integer> worker : pool.invokeAll(workers)) {
                worker.get();
            }
        } catch (ExecutionException e) {
            throw LoadException.of(e.getCause() == null ? e : e.getCause());
        } catch (InterruptedException e) {
            throw interrupted(e);
        } finally {
            pool.shutdownNow();
        }
    }

    public static void sleep(Duration duration) {
        try {
            TimeUnit.NANOSECONDS.sleep(duration.toNanos());
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    static LoadException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return LoadException.of(cause);
    }
}
