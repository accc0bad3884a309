package dev.holdfast.acceptance.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdfast.client.Hold;
import dev.holdfast.client.LockClient;
import dev.holdfast.client.LossReason;
import dev.holdfast.client.ServiceUnavailableException;
import dev.holdfast.protocol.LockSettings;
import dev.holdfast.testkit.TcpProxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

/** However a hold ends, its client stops relying on it before anyone else is granted. */
@Execution(CONCURRENT)
class LossIT extends ClientTest {
    private final TcpProxy network = network();

    /** Waits for the lock as somebody else, and says whether the hold was still relied on at that grant. */
    private Future<Boolean> overlapWith(Hold hold) {
        LockClient successor = client();
        return inThread(() -> {
            successor.acquire(hold.name());
            return hold.isHeld();
        });
    }

    @Test
    void onASilentNetworkByItsOwnClock() throws Exception {
        LockClient client = client(through(network).leaseTime(SHORT_LEASE));
        Hold hold = client.acquire(name);
        CompletableFuture<LossReason> loss = lossOf(hold);

        network.goSilent();

        assertThat(result(overlapWith(hold))).isFalse();
        assertThat(result(loss)).isEqualTo(LossReason.EXPIRED);
        assertThat(result(lossOf(hold))).isEqualTo(LossReason.EXPIRED);
        assertThat(hold.timeLeft()).isZero();
    }

    @Test
    void aCachedLockIsNotHandedOutPastTheDeadline() throws Exception {
        LockClient client = client(through(network)
                .leaseTime(SHORT_LEASE)
                .requestTimeout(Duration.ofSeconds(3))
                .retryFor(Duration.ofSeconds(1)));
        cycle(client, name);
        network.goSilent();

        client().acquire(name);

        assertThatThrownBy(() -> client.tryAcquire(name, Duration.ZERO))
                .isInstanceOf(ServiceUnavailableException.class);
    }

    @Test
    void afterALongOutageTheHoldStaysLostAndTheClientWorksAgain() throws Exception {
        String wanted = uniqueName();
        Hold blocker = client().acquire(wanted);
        LockClient client = client(through(network).leaseTime(SHORT_LEASE).retryFor(LONG));
        Hold old = client.acquire(name);
        CompletableFuture<Hold> waiter = client.acquireAsync(wanted);
        awaitWaiters(wanted, 1);

        network.refuse();
        awaitFree(name);
        network.heal();

        Hold fresh = client.acquire(name);
        assertThat(old.isHeld()).isFalse();
        old.close();
        assertThat(fresh.fence()).isGreaterThan(old.fence());
        blocker.close();
        assertThat(result(waiter).isHeld()).isTrue();
        assertThat(fences(name)).containsExactly(fresh.fence());
    }

    @Test
    void aRenewalThatIsAnsweredLateDoesNotBringAHoldBack() throws Exception {
        LockClient client = client(through(network).leaseTime(SHORT_LEASE));
        Hold hold = client.acquire(name);

        network.delayReplies(request -> request.contains("/keep-alive "), SHORT_LEASE);
        assertThat(result(lossOf(hold))).isEqualTo(LossReason.EXPIRED);
        network.heal();

        awaitFree(name);
        assertThat(hold.isHeld()).isFalse();
    }

    @Test
    void anEvictedHoldBlocksTheLineUntilItIsClosed() throws Exception {
        Hold hold = client().acquire(name);
        CompletableFuture<Hold> next = client().acquireAsync(name);
        awaitWaiters(name, 1);

        assertThat(adminClient().api().evict(name, null, false).value()).containsExactly(hold.sequencer());

        assertThat(result(lossOf(hold))).isEqualTo(LossReason.EVICTED);
        assertThat(hold.isHeld()).isFalse();
        assertThatThrownBy(() -> next.get(500, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
        hold.close();
        assertThat(result(next).isHeld()).isTrue();
    }

    @Test
    void anEvictedHolderWhoseEventsAreCutOffLearnsFromItsRenewal() throws Exception {
        LockClient client = client(through(network).leaseTime(SHORT_LEASE));
        Hold evicted = client.acquire(name);
        Hold spared = client.acquire(uniqueName());
        network.goSilent(EVENTS);
        Future<Boolean> overlap = overlapWith(evicted);
        awaitWaiters(name, 1);

        admin().post("evict", "lock", name).expect(200);

        assertThat(result(overlap)).isFalse();
        assertThat(result(lossOf(evicted))).isEqualTo(LossReason.EVICTED);
        assertThat(spared.isHeld()).isTrue();
    }

    @Test
    void anEvictedIdleLockLeavesTheCache() throws Exception {
        LockClient client = client();
        long fence = cycle(client, name);

        admin().post("evict", "lock", name).expect(200);

        awaitFree(name);
        assertThat(cycle(client, name)).isGreaterThan(fence);
    }

    @Test
    void aRevokeFromAnotherProcessIsHeard() throws Exception {
        LockClient client = client();
        awaitEvents(client);
        Hold hold = client.acquire(name);

        as(identity).post("revoke", "token", hold.token()).expect(200);

        assertThat(result(lossOf(hold))).isEqualTo(LossReason.REVOKED);
    }

    @Test
    void aRevokeDuringAnOutageIsNoticedAfterIt() throws Exception {
        LockClient client = client(through(network));
        Hold revoked = client.acquire(name);
        Hold spared = client.acquireAll(List.of(uniqueName(), uniqueName()));
        network.refuse();

        as(identity).post("revoke", "token", revoked.token()).expect(200);
        network.heal();

        assertThat(result(lossOf(revoked))).isEqualTo(LossReason.REVOKED);
        assertThat(spared.isHeld()).isTrue();
    }

    @Test
    void aHoldAtItsCapIsLostWhileTheLeaseGoesOn() throws Exception {
        LockClient client = client(through(network).leaseTime(SHORT_LEASE));
        client.api().create(name, new LockSettings(null, null, null, 1_000L, null));
        String graced = uniqueName();
        client.api().create(graced, new LockSettings(null, null, null, null, 500L));
        network.goSilent(EVENTS);
        Hold spared = client.acquire(uniqueName());
        List<Hold> capped = List.of(client.acquire(name), client.acquire(graced));

        for (Future<Boolean> overlap : capped.stream().map(this::overlapWith).toList()) {
            assertThat(result(overlap)).isFalse();
        }

        for (Hold hold : capped) {
            assertThat(result(lossOf(hold))).isEqualTo(LossReason.CAPPED);
        }
        assertThat(spared.isHeld()).isTrue();
    }

    @Test
    void aHoldOfSeveralIsLostWithAnyOneAndKeepsTheRestUntilClosed() throws Exception {
        String second = uniqueName();
        Hold both = client().acquireAll(List.of(name, second));

        admin().post("evict", "lock", second).expect(200);

        assertThat(result(lossOf(both))).isEqualTo(LossReason.EVICTED);
        assertThat(fences(name)).containsExactly(both.fence(name));
        both.close();
        awaitFree(name);
        awaitFree(second);
    }
}
