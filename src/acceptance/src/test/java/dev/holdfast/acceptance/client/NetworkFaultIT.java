package dev.holdfast.acceptance.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdfast.client.DistributedLock;
import dev.holdfast.client.Hold;
import dev.holdfast.client.LockClient;
import dev.holdfast.client.ServiceUnavailableException;
import dev.holdfast.protocol.Terms;
import dev.holdfast.testkit.TcpProxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

/** Lost, late and repeated messages, none of which may cost a hold or leave one behind. */
@Execution(CONCURRENT)
class NetworkFaultIT extends ClientTest {
    private final TcpProxy network = network();

    @Test
    void lostRepliesGiveOneSequencerAndAFreeLock() throws Exception {
        LockClient client = client(through(network).caching(false));
        // The JDK repeats a request once by itself, so it takes two losses to reach the client's own retries.
        List<CompletableFuture<String>> drops = List.of(
                network.dropNextReply(ACQUIRE),
                network.dropNextReply(ACQUIRE),
                network.dropNextReply(RELEASE),
                network.dropNextReply(RELEASE));
        network.goSilent(EVENTS);

        try (Hold hold = client.acquire(name)) {
            assertThat(fences(name)).containsExactly(hold.fence());
        }

        assertThat(drops).allMatch(CompletableFuture::isDone);
        assertThat(state(name).holders()).isEmpty();
        assertThat(state(name).nextSequencer()).isEqualTo(2);
    }

    @Test
    void aHoldOutlivesItsLeaseThoughEachRenewalTakesOverAThirdOfIt() throws Exception {
        Hold hold = client(through(network).leaseTime(Duration.ofSeconds(9))).acquire(name);

        network.delayReplies(request -> request.contains("/keep-alive"), Duration.ofMillis(3_200));

        eventually()
                .during(Duration.ofSeconds(12))
                .failFast(() -> !hold.isHeld())
                .until(hold::isHeld);
    }

    @Test
    void aPlainAcquireWhoseReplyIsLostGetsItsOwnHold() {
        CompletableFuture<String> drop = network.dropNextReply(request -> request.contains("/acquire "));
        var attempt = client(through(network)).api().acquire(name, Terms.DEFAULT, Duration.ZERO);

        assertThat(drop).isDone();
        assertThat(attempt.value().sequencer().sequencer()).isEqualTo(1);
    }

    @Test
    void anEvictWhoseReplyIsLostIsNotRepeatedOnTheNextHolder() throws Exception {
        client().acquire(name);
        CompletableFuture<Hold> next = client().acquireAsync(name);
        awaitWaiters(name, 1);
        LockClient admin = client(through(network).auth(() -> bearer("admin", "holdfast-admin")));
        var unused = network.dropNextReply(request -> request.contains("/evict "));

        assertThatThrownBy(() -> admin.api().evict(name, null, true)).isInstanceOf(ServiceUnavailableException.class);

        assertThat(fences(name)).containsExactly(result(next).fence());
    }

    @Test
    void aRecallThatOvertakesItsGrantIsRemembered() throws Exception {
        LockClient client = client(through(network));
        awaitEvents(client);
        network.delayReplies(ACQUIRE, Duration.ofSeconds(20));
        CompletableFuture<Hold> first = client.acquireAsync(name);
        eventually().until(() -> state(name).locked());
        CompletableFuture<Hold> second = client().acquireAsync(name);

        Hold hold = result(first);
        eventually().until(hold::isRecalled);
        assertThat(fences(name)).containsExactly(hold.fence());
        assertThat(second).isNotDone();

        hold.close();
        assertThat(result(second).fence()).isGreaterThan(hold.fence());
    }

    @Test
    void aDuplicateAcquireThatLandsAfterItsReleaseLeavesNoOrphan() throws Exception {
        LockClient client = client(through(network).caching(false));
        CompletableFuture<String> acquire = network.recordNext(ACQUIRE);
        cycle(client, name);

        assertThat(network.duplicate(result(acquire))).isEqualTo(200);

        assertThat(state(name).nextSequencer()).isEqualTo(3);
        awaitFree(name);
    }

    @Test
    void aWaiterKeepsItsPlaceThroughCutConnections() throws Exception {
        Hold hold = client().acquire(name);
        CompletableFuture<Hold> waiter = client(through(network)).acquireAsync(name);
        awaitWaiters(name, 1);

        network.refuse();
        hold.close();
        awaitWaiters(name, 0);
        network.heal();

        assertThat(result(waiter).sequencer()).isEqualTo(2);
    }

    @Test
    void aWaiterIsGrantedEvenIfEventsNeverArrive() throws Exception {
        network.goSilent(EVENTS);
        Hold hold = client().acquire(name);
        CompletableFuture<Hold> waiter = client(through(network)).acquireAsync(name);
        awaitWaiters(name, 1);

        hold.close();

        assertThat(result(waiter).sequencer()).isEqualTo(2);
    }

    @Test
    void theCallerSeesItsOwnExceptionWhenTheReleaseFailsToo() throws Exception {
        LockClient client = client(through(network).caching(false).retryFor(Duration.ofMillis(200)));
        ArithmeticException own = new ArithmeticException("the guarded code's");

        assertThatThrownBy(() -> {
                    try (Hold hold = client.acquire(name)) {
                        assertThat(hold.isHeld()).isTrue();
                        network.refuse();
                        throw own;
                    }
                })
                .isSameAs(own);
        assertThat(own.getSuppressed()).singleElement().isInstanceOf(ServiceUnavailableException.class);
        network.heal();
        awaitFree(name);

        DistributedLock lock = client.lock(name);
        assertThatThrownBy(() -> {
                    lock.lock();
                    try {
                        network.refuse();
                        throw own;
                    } finally {
                        lock.unlock();
                    }
                })
                .isSameAs(own);
        network.heal();
        awaitFree(name);
    }

    @Test
    void holdsAndCallsMoveToTheNextUrl() throws Exception {
        TcpProxy spare = network();
        LockClient client = client(
                builder().url(network.url().toString(), spare.url().toString()).leaseTime(Duration.ofSeconds(9)));
        Hold hold = client.acquire(name);
        CompletableFuture<String> renewal = spare.recordNext(request -> request.contains("/keep-alive "));

        network.goSilent();

        result(renewal);
        cycle(client, uniqueName());
        other().post("sequencers", "lock", name).expect(201);
        eventually().until(hold::isRecalled);
        assertThat(hold.isHeld()).isTrue();
    }

    @Test
    void anExpiredBearerIsReplacedWithoutLosingAnything() throws Exception {
        AtomicInteger issued = new AtomicInteger();
        LockClient client = client(builder()
                .auth(() -> bearer(identity, Duration.ofSeconds(issued.getAndIncrement() == 0 ? 3 : 600))));
        Hold hold = client.acquire(name);

        eventually().until(() -> issued.get() > 1);

        other().post("sequencers", "lock", name).expect(201);
        eventually().until(hold::isRecalled);
        assertThat(hold.isHeld()).isTrue();
        assertThat(issued).hasValue(2);
    }

    @Test
    void aBurstOfCallsIsAFewRequests() throws Exception {
        LockClient client = client(through(network));
        awaitEvents(client);
        List<CompletableFuture<String>> requests = new ArrayList<>();
        List<Future<Hold>> holds = new ArrayList<>();
        network.goSilent(ACQUIRE);
        for (int i = 0; i < 200; i++) {
            String quoted = '"' + name + i + '"';
            requests.add(network.recordNext(request -> request.contains(quoted)));
            holds.add(client.acquireAsync(name + i));
        }
        network.heal();

        for (Future<Hold> hold : holds) {
            result(hold);
        }
        assertThat(requests.stream().map(CompletableFuture::join).distinct().count())
                .isLessThan(20);
    }

    @Test
    void aReleaseRidesWithTheNextAcquire() throws Exception {
        LockClient client = client(through(network).cacheSize(1));
        CompletableFuture<String> shared = network.recordNext(RELEASE.and(ACQUIRE));
        AtomicInteger names = new AtomicInteger();

        eventually().until(() -> {
            cycle(client, name + names.incrementAndGet());
            cycle(client, name + names.incrementAndGet());
            return shared.isDone();
        });
    }
}
