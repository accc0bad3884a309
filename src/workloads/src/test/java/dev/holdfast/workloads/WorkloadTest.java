package dev.holdfast.workloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;

class WorkloadTest {
    private static final Duration UNTIL_IT_FAILS = Duration.ofMinutes(1);

    /** One lock, whatever its name, that admits this many at once. */
    private static Driver admitting(int permits, LongSupplier fences) {
        Semaphore semaphore = new Semaphore(permits, true);
        return (index, threads) -> () -> new Driver.Locker() {
            @Override
            public long lock(String name) throws InterruptedException {
                semaphore.acquire();
                return fences.getAsLong();
            }

            @Override
            public void unlock() {
                semaphore.release();
            }
        };
    }

    private static Sample run(Workload workload, Driver driver, Duration duration) {
        try (Load load = workload.start(driver, "test/")) {
            return load.measure(duration);
        }
    }

    @Test
    void aSoundLockPasses() {
        Sample sample = run(Workload.HOT_LOCK, admitting(1, new AtomicLong()::incrementAndGet), Duration.ofSeconds(1));

        assertThat(sample.count()).isPositive();
        assertThat(sample.p50()).isPositive().isLessThanOrEqualTo(sample.p99());
    }

    @Test
    void twoHoldersFailTheRun() {
        assertThatThrownBy(() -> run(Workload.HOT_LOCK, admitting(2, () -> Driver.Locker.NO_FENCE), UNTIL_IT_FAILS))
                .hasMessageContaining("two threads held test/lock-0");
    }

    @Test
    void aFenceThatDoesNotRiseAtAHandOverFailsTheRun() {
        assertThatThrownBy(() -> run(Workload.HOT_LOCK, admitting(1, () -> 7), UNTIL_IT_FAILS))
                .hasMessageContaining("went from 7 to 7");
    }

    @Test
    void aClientThatTakesTheLockAgainIsNoHandOver() {
        Exclusion exclusion = new Exclusion(1);
        assertThat(exclusion.enter(0, "a", 3, 10)).isTrue();
        exclusion.leave(0);
        assertThat(exclusion.enter(0, "a", 3, 10)).isFalse();
    }
}
