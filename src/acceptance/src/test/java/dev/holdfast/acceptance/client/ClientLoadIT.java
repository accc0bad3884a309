package dev.holdfast.acceptance.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.client.Hold;
import dev.holdfast.client.LockClient;
import dev.holdfast.client.LockOptions;
import dev.holdfast.protocol.Limits;
import dev.holdfast.testkit.TcpProxy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Many threads, calls and locks. These use the processor, so they run one at a time. */
@Isolated
class ClientLoadIT extends ClientTest {
    private int unguarded;

    @Test
    void interruptedAcquiresLeaveTheLineEmpty() throws Exception {
        LockClient client = client(builder().caching(false));
        Random random = new Random(3);
        int interrupted = 0;
        for (int round = 0; round < 25; round++) {
            // In some rounds the interrupts meet waits, and in the others they race with grants.
            Hold blocker = round % 2 == 0 ? client.acquire(name) : null;
            List<FutureTask<Boolean>> outcomes = new ArrayList<>();
            List<Thread> threads = new ArrayList<>();
            for (int i = 0; i < 8; i++) {
                outcomes.add(new FutureTask<>(() -> wasInterrupted(client)));
                threads.add(new Thread(outcomes.get(i)));
                threads.get(i).start();
            }
            for (Thread thread : threads) {
                LockSupport.parkNanos(random.nextInt(2_000_000));
                thread.interrupt();
            }
            for (Future<Boolean> outcome : outcomes) {
                interrupted += result(outcome) ? 1 : 0;
            }
            if (blocker != null) {
                blocker.close();
            }
        }

        assertThat(interrupted).isGreaterThanOrEqualTo(13 * 8);
        awaitFree(name);
    }

    private boolean wasInterrupted(LockClient client) {
        try {
            cycle(client, name);
            return false;
        } catch (InterruptedException e) {
            return true;
        }
    }

    @Test
    void afterQuickPairsNothingIsHeldOrRenewed() throws Exception {
        LockClient client = client(builder().caching(false).leaseTime(SHORT_LEASE));
        List<Future<Long>> workers = new ArrayList<>();
        for (int worker = 0; worker < 10; worker++) {
            String lock = name + worker;
            workers.add(inThread(() -> {
                long fence = 0;
                for (int i = 0; i < 100; i++) {
                    long next = cycle(client, lock);
                    assertThat(next).isGreaterThan(fence);
                    fence = next;
                }
                return fence;
            }));
        }
        for (Future<Long> worker : workers) {
            result(worker);
        }

        assertThat(heldCount()).isZero();
        // With no lease left there is nothing to renew, however many lease times go by.
        eventually().until(() -> liveLeases() == 0);
        assertThat(client.acquire(name).isHeld()).isTrue();
        assertThat(liveLeases()).isOne();
    }

    @Test
    void threadsOfOneClientExcludeEachOtherAndDoNotStarveAnother() throws Exception {
        LockClient greedy = client();
        AtomicBoolean stop = new AtomicBoolean();
        AtomicInteger total = new AtomicInteger();
        List<Future<Boolean>> threads = new ArrayList<>();
        for (int i = 0; i < 16; i++) {
            threads.add(inThread(() -> {
                while (!stop.get()) {
                    increment(greedy);
                    total.incrementAndGet();
                }
                return true;
            }));
        }
        eventually().until(() -> total.get() > 16);

        LockClient second = client();
        for (int i = 0; i < 15; i++) {
            increment(second);
            total.incrementAndGet();
        }
        stop.set(true);
        for (Future<Boolean> thread : threads) {
            result(thread);
        }

        assertThat(unguarded).isEqualTo(total.get());
    }

    private void increment(LockClient client) throws InterruptedException {
        try (Hold hold = client.acquire(name)) {
            int read = unguarded;
            LockSupport.parkNanos(200_000);
            unguarded = read + 1;
            assertThat(hold.isHeld()).isTrue();
        }
    }

    @Test
    void aLoopOnACachedLockDoesNotStarveAnotherClient() throws Exception {
        LockClient greedy = client();
        AtomicBoolean stop = new AtomicBoolean();
        long first = cycle(greedy, name);
        Future<Boolean> loop = inThread(() -> {
            while (!stop.get()) {
                cycle(greedy, name);
            }
            return true;
        });

        assertThat(client().tryAcquire(name, LONG).map(hold -> {
                    stop.set(true);
                    hold.close();
                    return hold.fence();
                }))
                .hasValueSatisfying(fence -> assertThat(fence).isGreaterThan(first));
        result(loop);
    }

    @Test
    void tenThousandLocksRideOnOneLease() throws Exception {
        TcpProxy network = network();
        LockClient client =
                client(through(network).leaseTime(Duration.ofSeconds(20)).retryFor(LONG));
        List<Future<Hold>> futures = new ArrayList<>();
        for (int i = 0; i < 10_000; i++) {
            futures.add(client.acquireAsync(name + "/" + i));
        }
        List<Hold> holds = new ArrayList<>();
        for (Future<Hold> future : futures) {
            holds.add(result(future));
        }

        // The new event stream has to name every one of them again.
        network.cut();
        Instant expiry = state(name + "/0").holders().get(0).expiresAt();
        eventually()
                .until(() -> state(name + "/9999").holders().get(0).expiresAt().isAfter(expiry));
        assertThat(holds).allMatch(Hold::isHeld);
        assertThat(heldCount()).isEqualTo(10_000);
        assertThat(liveLeases()).isOne();

        client.close();
        assertThat(heldCount()).isZero();
    }

    @Test
    void callsTooLargeForOneRequestAreSplit() throws Exception {
        LockClient client = client();
        // Each of these characters takes six bytes in JSON.
        LockOptions options = LockOptions.DEFAULT.note("\u0001".repeat(Limits.NOTE_BYTES));
        List<Future<Hold>> holds = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            holds.add(client.acquireAsync(name + i, options));
        }
        for (Future<Hold> hold : holds) {
            assertThat(result(hold).isHeld()).isTrue();
        }
    }

    private long liveLeases() throws Exception {
        return count("SELECT count(*) FROM holdfast.lease WHERE client_id = ? AND ending IS NULL");
    }
}
