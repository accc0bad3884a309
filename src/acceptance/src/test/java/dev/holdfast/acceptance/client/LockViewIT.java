package dev.holdfast.acceptance.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdfast.client.DeadlockException;
import dev.holdfast.client.DistributedLock;
import dev.holdfast.client.DistributedReadWriteLock;
import dev.holdfast.client.Hold;
import dev.holdfast.client.HoldfastException;
import dev.holdfast.client.LockClient;
import dev.holdfast.protocol.CycleStep;
import dev.holdfast.protocol.LineEntry;
import dev.holdfast.protocol.Mode;
import dev.holdfast.testkit.TcpProxy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

// These tests lock and unlock out of step on purpose; closing their clients cleans up.
@SuppressWarnings("LockNotBeforeTry")
@Execution(CONCURRENT)
class LockViewIT extends ClientTest {
    @Test
    void itIsReentrantThroughAnyViewAndBelongsToItsThread() throws Exception {
        LockClient client = client(builder().caching(false));
        DistributedLock lock = client.lock(name);
        lock.lock();
        assertThat(client.lock(name).tryLock()).isTrue();
        lock.unlock();

        assertThat(lock.isHeldByCurrentThread()).isTrue();
        assertThat(fences(name)).containsExactly(lock.hold().fence());
        assertThat(result(inThread(() -> lock.tryLock(50, TimeUnit.MILLISECONDS))))
                .isFalse();
        assertThat(result(inThread(() -> catchThrowable(lock::unlock))))
                .isInstanceOf(IllegalMonitorStateException.class);

        lock.unlock();
        assertThat(fences(name)).isEmpty();
        assertThatThrownBy(lock::unlock).isInstanceOf(IllegalMonitorStateException.class);
    }

    @Test
    void anInterruptEndsOnlyAnInterruptibleWait() throws Exception {
        Hold blocker = client().acquire(name);
        DistributedLock lock = client().lock(name);
        FutureTask<Boolean> stubborn = new FutureTask<>(() -> {
            lock.lock();
            return Thread.interrupted() && lock.hold().sequencer() == 2;
        });
        FutureTask<Throwable> yielding = new FutureTask<>(() -> catchThrowable(lock::lockInterruptibly));
        List<Thread> threads = List.of(new Thread(stubborn), new Thread(yielding));
        for (int i = 0; i < threads.size(); i++) {
            threads.get(i).start();
            awaitWaiters(name, i + 1);
        }

        threads.forEach(Thread::interrupt);

        assertThat(result(yielding)).isInstanceOf(InterruptedException.class);
        awaitWaiters(name, 1);
        blocker.close();
        assertThat(result(stubborn)).isTrue();
    }

    @Test
    void aLostLockCannotBeEnteredAgainButCanBeUnlocked() throws Exception {
        DistributedLock lock = client().lock(name);
        lock.lock();
        admin().post("evict", "lock", name).expect(200);
        result(lossOf(lock.hold()));

        assertThat(lock.isHeldByCurrentThread()).isFalse();
        assertThatThrownBy(lock::lock).isInstanceOf(HoldfastException.class).hasMessageContaining("lost");
        lock.unlock();
        lock.lock();
        assertThat(lock.isHeldByCurrentThread()).isTrue();
    }

    @Test
    void readersShareAndAnUpgradeIsRefused() throws Exception {
        DistributedReadWriteLock lock = client().readWriteLock(name);
        lock.readLock().lock();
        assertThat(result(inThread(() -> lock.readLock().tryLock()))).isTrue();
        assertThat(state(name).holders()).extracting(LineEntry::mode).containsExactly(Mode.SHARED, Mode.SHARED);

        assertThatThrownBy(lock.writeLock()::lock)
                .isInstanceOf(DeadlockException.class)
                .hasMessageContaining("read lock");
        assertThat(lock.writeLock().tryLock()).isFalse();
        assertThat(state(name).queue()).isEmpty();
        assertThat(lock.readLock().isHeldByCurrentThread()).isTrue();
    }

    @Test
    void aWriterMayReadAndKeepsOthersOutUntilItHasLeftBoth() throws Exception {
        DistributedReadWriteLock lock = client(builder().caching(false)).readWriteLock(name);
        lock.writeLock().lock();
        lock.readLock().lock();
        lock.writeLock().unlock();
        other().post("acquire", "lock", name).expect(409, "busy");

        lock.readLock().unlock();
        other().post("acquire", "lock", name).expect(200);
    }

    @Test
    void aDeadlockAcrossClientsFailsOneWaiterAndNamesTheCycle() throws Exception {
        String second = uniqueName();
        LockClient one = client();
        LockClient two = client(builder().caching(false));
        CyclicBarrier bothHold = new CyclicBarrier(2);
        Future<Optional<DeadlockException>> forward =
                inThread(() -> takeBoth(one.lock(name), one.lock(second), bothHold));
        Future<Optional<DeadlockException>> backward =
                inThread(() -> takeBoth(two.lock(second), two.lock(name), bothHold));

        assertThat(List.of(result(forward), result(backward)).stream().flatMap(Optional::stream))
                .singleElement()
                .satisfies(deadlock -> {
                    assertThat(deadlock.cycle()).extracting(CycleStep::lock).containsExactlyInAnyOrder(name, second);
                    assertThat(deadlock).hasMessageContainingAll(name, second);
                });
    }

    private static Optional<DeadlockException> takeBoth(Lock first, Lock second, CyclicBarrier between)
            throws Exception {
        first.lock();
        try {
            between.await();
            second.lock();
            second.unlock();
            return Optional.empty();
        } catch (DeadlockException e) {
            return Optional.of(e);
        } finally {
            first.unlock();
        }
    }

    @Test
    void anIdleCachedLockIsNoPartOfADeadlock() throws Exception {
        String second = uniqueName();
        TcpProxy network = network();
        LockClient caching = client(through(network));
        LockClient other = client();
        awaitEvents(caching);
        other.lock(second).lock();
        Future<Boolean> idleThenWaiting = inThread(() -> {
            caching.lock(name).lock();
            caching.lock(name).unlock();
            caching.lock(second).lock();
            return true;
        });
        awaitWaiters(second, 1);

        // The service sees what looks like a cycle for longer than it takes to find one.
        network.delayRequests(RELEASE, Duration.ofSeconds(2));
        other.lock(name).lock();
        other.lock(second).unlock();

        assertThat(result(idleThenWaiting)).isTrue();
    }
}
