package dev.holdfast.acceptance.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdfast.shedlock.HoldfastLockProvider;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import net.javacrumbs.shedlock.core.DefaultLockingTaskExecutor;
import net.javacrumbs.shedlock.core.LockConfiguration;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.core.SimpleLock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

@Execution(CONCURRENT)
class ShedLockIT extends ClientTest {
    private final LockProvider provider = new HoldfastLockProvider(client());

    private LockConfiguration terms(Duration atMost, Duration atLeast) {
        return new LockConfiguration(Instant.now(), name, atMost, atLeast);
    }

    private Optional<SimpleLock> lock() {
        return provider.lock(terms(Duration.ofMinutes(5), Duration.ZERO));
    }

    @Test
    void aLockIsExclusiveUntilUnlocked() {
        SimpleLock lock = lock().orElseThrow();
        assertThat(lock()).isEmpty();
        lock.unlock();
        assertThat(lock()).isPresent();
    }

    @Test
    void lockAtLeastForRunsATaskOnceAmongHosts() {
        List<String> ran = new ArrayList<>();
        for (String host : List.of("a", "b", "c")) {
            Runnable task = () -> ran.add(host);
            new DefaultLockingTaskExecutor(new HoldfastLockProvider(client()))
                    .executeWithLock(task, terms(Duration.ofHours(2), Duration.ofHours(1)));
        }
        assertThat(ran).containsExactly("a");
    }

    @Test
    void afterLockAtMostForALateHolderCanNeitherExtendNorFreeTheNext() {
        Duration brief = Duration.ofMillis(10);
        SimpleLock first = provider.lock(terms(brief, Duration.ZERO)).orElseThrow();
        awaitFree(name);
        SimpleLock second = provider.lock(terms(brief, Duration.ZERO)).orElseThrow();
        eventually().until(() -> lock().isPresent());

        assertThat(first.extend(LONG, Duration.ZERO)).isEmpty();
        second.unlock();
        assertThat(lock()).isEmpty();
    }

    @Test
    void anExtensionMovesBothLimits() {
        SimpleLock lock = lock().orElseThrow();
        Instant expiry = state(name).holders().get(0).expiresAt();
        long start = System.nanoTime();

        SimpleLock extended =
                lock.extend(Duration.ofHours(1), Duration.ofSeconds(1)).orElseThrow();

        assertThat(state(name).holders().get(0).expiresAt()).isAfter(expiry.plus(Duration.ofMinutes(50)));
        extended.unlock();
        awaitFree(name);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    }

    @Test
    void moreThanADayIsRefusedByName() {
        assertThatThrownBy(() -> provider.lock(terms(Duration.ofHours(25), Duration.ZERO)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("lockAtMostFor", "24 hours");
    }
}
