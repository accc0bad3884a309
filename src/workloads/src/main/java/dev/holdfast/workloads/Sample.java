package dev.holdfast.workloads;

import java.util.List;
import org.HdrHistogram.Histogram;

/**
 * What a load did in one stretch of time. Latencies are those of whole steps, in nanoseconds.
 *
 * @param evenness the share of the thread that was served least, where 1 is an even share
 */
public record Sample(long count, long nanos, long p50, long p99, double evenness) {
    static Sample of(long nanos, List<Histogram> threads) {
        Histogram all = threads.get(0).copy();
        all.setAutoResize(true);
        threads.stream().skip(1).forEach(all::add);
        long count = all.getTotalCount();
        long least = threads.stream().mapToLong(Histogram::getTotalCount).min().orElseThrow();
        return new Sample(
                count,
                nanos,
                all.getValueAtPercentile(50),
                all.getValueAtPercentile(99),
                count == 0 ? 0 : (double) least * threads.size() / count);
    }

    public double perSecond() {
        return count * 1e9 / nanos;
    }
}
