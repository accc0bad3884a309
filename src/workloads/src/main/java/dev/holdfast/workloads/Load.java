package dev.holdfast.workloads;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.SingleWriterRecorder;
import org.jspecify.annotations.Nullable;

/** Threads that each repeat a step with no pause until the load is closed. It can be measured again and again. */
public final class Load implements AutoCloseable {
    private static final Duration STOP_TIMEOUT = Duration.ofMinutes(2);
    private static final int SIGNIFICANT_DIGITS = 2;

    interface Step {
        /** Returns whether this step counts towards the rate. */
        boolean run() throws Exception;
    }

    private final List<SingleWriterRecorder> recorders;
    private final Runnable disconnect;
    private final CountDownLatch running;
    private final CountDownLatch failed = new CountDownLatch(1);
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private volatile boolean stopping;

    Load(List<? extends Step> steps, Runnable disconnect) {
        this.disconnect = disconnect;
        running = new CountDownLatch(steps.size());
        recorders = steps.stream()
                .map(step -> new SingleWriterRecorder(SIGNIFICANT_DIGITS))
                .toList();
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            SingleWriterRecorder recorder = recorders.get(i);
            Threads.daemon(() -> repeat(step, recorder)).start();
        }
    }

    private void repeat(Step step, SingleWriterRecorder recorder) {
        try {
            long start = System.nanoTime();
            while (!stopping) {
                boolean counts = step.run();
                long end = System.nanoTime();
                if (counts) {
                    recorder.recordValue(end - start);
                }
                start = end;
            }
        } catch (Exception | LinkageError e) {
            failure.compareAndSet(null, e);
            failed.countDown();
        } finally {
            running.countDown();
        }
    }

    /** Watches for this long, and throws as soon as a step has failed. */
    public Sample measure(Duration duration) {
        long start = System.nanoTime();
        recorders.forEach(SingleWriterRecorder::reset);
        await(failed, duration);
        throwIfFailed();
        long nanos = System.nanoTime() - start;
        List<Histogram> threads = recorders.stream()
                .map(SingleWriterRecorder::getIntervalHistogram)
                .toList();
        return Sample.of(nanos, threads);
    }

    /** Lets each thread finish its step, and disconnects. Throws if a step has failed, measured or not. */
    @Override
    public void close() {
        stopping = true;
        // A thread that failed may have left a lock held, for which the others would wait.
        boolean stopped = failed.getCount() > 0 && await(running, STOP_TIMEOUT);
        Throwable before = failure.get();
        disconnect.run();
        if (before != null) {
            throw new LoadException(String.valueOf(LoadException.of(before).getMessage()));
        }
        if (!stopped) {
            throw new LoadException(running.getCount() + " threads were still waiting for the service");
        }
    }

    private void throwIfFailed() {
        Throwable first = failure.get();
        if (first != null) {
            throw LoadException.of(first);
        }
    }

    private static boolean await(CountDownLatch latch, Duration timeout) {
        try {
            return latch.await(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            throw Threads.interrupted(e);
        }
    }
}
