package dev.holdfast.acceptance.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.client.Hold;
import dev.holdfast.client.HoldfastException;
import dev.holdfast.client.LockClient;
import dev.holdfast.client.Reply;
import dev.holdfast.client.RestApi;
import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.Mode;
import dev.holdfast.protocol.SequencerInfo;
import dev.holdfast.protocol.Terms;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Caching, uncached and plain REST clients choose at random among acquire, renew and release. */
@Isolated
class RandomRunIT extends ClientTest {
    private static final long SEED = Long.getLong("seed", 20_250_301);
    private static final int CLIENTS = 9;
    private static final int ACQUIRES = 20;
    private static final int LOCKS = 3;

    /** A stretch of {@link System#nanoTime()} during which a client relied on a lock. */
    private record Span(String lock, long fence, long from, long until) {}

    private final Queue<Span> spans = new ConcurrentLinkedQueue<>();
    private final AtomicInteger served = new AtomicInteger();

    @Test
    void withLeasesOfOneSecond() throws Exception {
        run(Duration.ofSeconds(1));
    }

    @Test
    void withLeasesOfThreeSeconds() throws Exception {
        run(Duration.ofSeconds(3));
    }

    @Test
    void withLeasesOfThirtySeconds() throws Exception {
        run(Duration.ofSeconds(30));
    }

    private void run(Duration lease) throws Exception {
        List<Future<Boolean>> workers = new ArrayList<>();
        for (int i = 0; i < CLIENTS; i++) {
            boolean plain = i % 3 == 2;
            LockClient client = client(builder().leaseTime(lease).caching(i % 3 == 0));
            Random random = new Random(SEED + i);
            workers.add(inThread(() -> {
                for (int step = 0; step < ACQUIRES; step++) {
                    String lock = name + random.nextInt(LOCKS);
                    if (plain) {
                        holdPlainly(client.api(), lock, lease, random);
                    } else {
                        hold(client, lock, random);
                    }
                    served.incrementAndGet();
                }
                return true;
            }));
        }
        for (Future<Boolean> worker : workers) {
            result(worker);
        }

        assertThat(served).hasValue(CLIENTS * ACQUIRES);
        assertThat(spans).hasSizeGreaterThan(CLIENTS * ACQUIRES / 2);
        for (int i = 0; i < LOCKS; i++) {
            assertNoOverlap(name + i);
        }
    }

    private void hold(LockClient client, String lock, Random random) throws InterruptedException {
        Hold hold = client.acquire(lock);
        long from = System.nanoTime();
        do {
            Thread.sleep(random.nextInt(4));
            long until = System.nanoTime();
            if (hold.isHeld()) {
                spans.add(new Span(lock, hold.fence(), from, until));
                from = until;
            }
        } while (random.nextBoolean());
        try {
            hold.close();
        } catch (HoldfastException e) {
            // On a busy machine a lease of one second can run out during a release, and for no other reason.
            assertThat(e).hasMessageContaining("lease ran out");
        }
    }

    private void holdPlainly(RestApi api, String lock, Duration ttl, Random random) throws InterruptedException {
        Terms terms = new Terms(ttl.toMillis(), null, null, null, null, Mode.EXCLUSIVE, 0);
        var granted = api.acquire(lock, terms, LONG);
        SequencerInfo held = granted.value().sequencer();
        long sentAt = granted.sentAtNanos();
        long from = System.nanoTime();
        while (true) {
            Thread.sleep(random.nextInt(4));
            long until = System.nanoTime();
            if (until - sentAt < held.validForMs() * 1_000_000) {
                spans.add(new Span(lock, held.fence(), from, until));
                from = until;
            }
            if (random.nextBoolean()) {
                api.release(held.token());
                return;
            }
            try {
                Reply<SequencerInfo> renewed = api.keepAlive(held.token(), null);
                held = renewed.value();
                sentAt = renewed.sentAtNanos();
            } catch (HoldfastException e) {
                assertThat(e.code()).isEqualTo(ErrorCode.ENDED);
                return;
            }
        }
    }

    private void assertNoOverlap(String lock) {
        List<Span> inOrder = spans.stream()
                .filter(span -> span.lock().equals(lock))
                .sorted((one, other) -> Long.signum(one.from() - other.from()))
                .toList();
        for (int i = 1; i < inOrder.size(); i++) {
            Span before = inOrder.get(i - 1);
            Span after = inOrder.get(i);
            String what = "%s then %s, with -Dseed=%d".formatted(before, after, SEED);
            assertThat(after.from() - before.until()).as(what).isNotNegative();
            assertThat(after.fence()).as(what).isGreaterThanOrEqualTo(before.fence());
        }
    }
}
