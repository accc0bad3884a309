package dev.holdfast.acceptance.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdfast.client.Election;
import dev.holdfast.client.Hold;
import dev.holdfast.client.LockClient;
import dev.holdfast.client.LockOptions;
import dev.holdfast.client.Watch;
import dev.holdfast.protocol.LineEntry;
import dev.holdfast.protocol.LockInfo;
import dev.holdfast.protocol.LockSettings;
import dev.holdfast.testkit.TcpProxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

@Execution(CONCURRENT)
class ModesIT extends ClientTest {
    @Test
    void aWaitingWriterIsNotStarvedByCachingReaders() throws Exception {
        LockClient readers = client();
        Hold busy = readers.acquire(name, LockOptions.SHARED);
        readers.acquire(name, LockOptions.SHARED).close();
        assertThat(fences(name)).hasSize(2);

        CompletableFuture<Hold> writer = client().acquireAsync(name);
        eventually().until(() -> fences(name).equals(List.of(busy.fence())));
        assertThat(readers.tryAcquire(name, Duration.ZERO, LockOptions.SHARED)).isEmpty();
        assertThat(writer).isNotDone();

        busy.close();
        assertThat(List.of(result(writer).fence())).isEqualTo(fences(name));
    }

    @Test
    void eachHoldOfASemaphoreTakesOnePermitAndIdleOnesAreGivenUp() throws Exception {
        LockClient client = client();
        client.api().create(name, new LockSettings(null, 2L, null, null, null));
        Hold first = client.acquire(name);
        client.acquire(name).close();

        Hold others = client().tryAcquire(name, LONG).orElseThrow();
        assertThat(fences(name)).containsExactlyInAnyOrder(first.fence(), others.fence());
        assertThat(client.tryAcquire(name, Duration.ZERO)).isEmpty();

        CompletableFuture<Hold> third = client.acquireAsync(name);
        awaitWaiters(name, 1);
        client.api().create(name, new LockSettings(null, 3L, null, null, null));
        assertThat(result(third).isHeld()).isTrue();
    }

    @Test
    void severalLocksAreTakenAllOrNone() throws Exception {
        List<String> names = IntStream.range(0, 100).mapToObj(i -> name + i).toList();
        LockClient client = client(builder().caching(false));
        Hold blocker = client.acquire(name + 57);

        assertThat(client.tryAcquireAll(names, Duration.ofMillis(100), LockOptions.DEFAULT))
                .isEmpty();
        assertThat(heldCount()).isOne();
        awaitFree(name + 0);

        Future<Hold> waiting = inThread(() -> client.acquireAll(names));
        awaitWaiters(name + 57, 1);
        blocker.close();
        try (Hold all = result(waiting)) {
            assertThat(heldCount()).isEqualTo(100);
            assertThat(client.api()
                            .validate(all.token(name + 57), name + 57, identity)
                            .value()
                            .fence())
                    .isEqualTo(all.fence(name + 57));
        }
        assertThat(heldCount()).isZero();
    }

    @Test
    void severalLocksInOppositeOrdersNeverDeadlock() throws Exception {
        String second = uniqueName();
        AtomicInteger inside = new AtomicInteger();
        List<Future<Boolean>> workers = new ArrayList<>();
        for (List<String> names : List.of(List.of(name, second), List.of(second, name))) {
            LockClient client = client();
            cycle(client, names.get(0));
            workers.add(inThread(() -> {
                for (int i = 0; i < 15; i++) {
                    try (Hold both = client.acquireAll(names)) {
                        assertThat(inside.incrementAndGet()).isOne();
                        assertThat(fences(second)).containsExactly(both.fence(second));
                        inside.decrementAndGet();
                    }
                }
                return true;
            }));
        }
        for (Future<Boolean> worker : workers) {
            result(worker);
        }
    }

    @Test
    void aWaiterIsWokenWhenAMinimumHoldEnds() throws Exception {
        LockClient client = client();
        long start = System.nanoTime();
        client.acquire(name, LockOptions.DEFAULT.minHold(Duration.ofMillis(1_500)))
                .close();

        client.acquire(name);

        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(1_500));
    }

    @Test
    void leadershipPassesInOrderAndObserversFollow() throws Exception {
        Election observer = client().election(name);
        List<String> leaders = new CopyOnWriteArrayList<>();
        closing(observer.observe(
                leader -> leaders.add(leader.map(LineEntry::note).orElse("nobody"))));
        eventually().until(() -> leaders.contains("nobody"));
        assertThat(observer.leader()).isEmpty();

        Election first = client().election(name);
        Election second = client().election(name);
        Election quitter = client().election(name);
        Hold firstTerm = first.campaign("host-a:9000");
        CompletableFuture<Hold> withdrawn = quitter.campaignAsync("host-q:9000");
        awaitWaiters(name, 1);
        CompletableFuture<Hold> secondTerm = second.campaignAsync("host-b:9000");
        awaitWaiters(name, 2);
        eventually().until(() -> leaders.contains("host-a:9000"));
        assertThatThrownBy(() -> first.campaign("again")).isInstanceOf(IllegalStateException.class);
        quitter.resign();
        awaitWaiters(name, 1);

        first.resign();
        assertThat(observer.leader().map(LineEntry::note)).contains("host-b:9000");
        assertThat(result(secondTerm).fence()).isGreaterThan(firstTerm.fence());
        assertThat(withdrawn).isCancelled();
        eventually().until(() -> leaders.contains("host-b:9000"));
        second.resign();
        eventually()
                .untilAsserted(
                        () -> assertThat(leaders).containsExactly("nobody", "host-a:9000", "host-b:9000", "nobody"));
    }

    @Test
    void aWatchCatchesUpAfterAnOutageAndEndsWithItsClient() throws Exception {
        TcpProxy network = network();
        LockClient client = client(through(network));
        AtomicReference<LockInfo> seen = new AtomicReference<>();
        Watch watch = client.watch(name, seen::set);
        eventually().until(() -> seen.get() != null && !seen.get().locked());

        network.refuse();
        long fence = client().acquire(name).fence();
        network.heal();

        eventually().until(() -> seen.get().locked());
        assertThat(seen.get().holders()).extracting(LineEntry::fence).containsExactly(fence);
        client.close();
        watch.await();
    }
}
