package dev.holdfast.acceptance.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdfast.client.Hold;
import dev.holdfast.client.HoldfastException;
import dev.holdfast.client.LockClient;
import dev.holdfast.client.LockOptions;
import dev.holdfast.client.LossReason;
import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.LineEntry;
import dev.holdfast.protocol.Terms;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

@Execution(CONCURRENT)
class AcquireIT extends ClientTest {
    @Test
    void aHoldIsAGrantThatOthersSeeAndCanValidate() throws Exception {
        LockClient client = client(builder().caching(false));
        Hold hold = client.acquire(name, LockOptions.DEFAULT.owner("importer").note("März <b>"));

        LineEntry holder = state(name).holders().get(0);
        assertThat(holder.fence()).isEqualTo(hold.fence());
        assertThat(holder.sequencer()).isEqualTo(hold.sequencer());
        assertThat(List.of(holder.clientId(), holder.owner(), holder.note()))
                .containsExactly(identity, "importer", "März <b>");
        assertThat(holder.cached()).isFalse();
        assertThat(client.api().validate(hold.token(), name, identity).value().fence())
                .isEqualTo(hold.fence());
        assertThat(hold.timeLeft()).isPositive().isLessThanOrEqualTo(Duration.ofSeconds(270));
        assertThat(hold.toString()).doesNotContain(hold.token());

        hold.close();
        assertThat(state(name).holders()).isEmpty();
        assertThat(hold.isHeld()).isFalse();
        assertThat(cycle(client, name)).isGreaterThan(hold.fence());
    }

    @Test
    void closingAHoldTwiceDoesNotTouchTheNextHold() throws Exception {
        LockClient client = client();
        Hold first = client.acquire(name);
        first.close();
        Hold second = client.acquire(name);
        first.close();

        assertThat(second.isHeld()).isTrue();
        assertThat(client.tryAcquire(name, Duration.ZERO)).isEmpty();
    }

    @Test
    void aTryThatTimesOutLeavesNothingInLine() throws Exception {
        client(builder().caching(false)).acquire(name);
        LockClient client = client();

        assertThat(client.tryAcquire(name, Duration.ZERO)).isEmpty();
        long start = System.nanoTime();
        assertThat(client.tryAcquire(name, Duration.ofMillis(400))).isEmpty();
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(400));
        awaitWaiters(name, 0);
    }

    @Test
    void waitersAreGrantedInOrderAndToldTheirPosition() throws Exception {
        Hold first = client().acquire(name);
        CompletableFuture<Hold> second = client().acquireAsync(name);
        awaitWaiters(name, 1);
        BlockingQueue<Long> positions = new LinkedBlockingQueue<>();
        LockClient last = client();
        Future<Hold> third = inThread(() -> last.acquire(name, LockOptions.DEFAULT.onWaiting(positions::add)));
        assertThat(positions.poll(1, TimeUnit.MINUTES)).isEqualTo(2);

        first.close();
        assertThat(result(second).fence()).isGreaterThan(first.fence());
        assertThat(positions.poll(1, TimeUnit.MINUTES)).isEqualTo(1);
        assertThat(third).isNotDone();

        result(second).close();
        assertThat(result(third).fence()).isGreaterThan(result(second).fence());
    }

    @Test
    void cancellingAFutureWithdrawsItsClaim() throws Exception {
        Hold hold = client().acquire(name);
        LockClient client = client();
        CompletableFuture<Hold> cancelled = client.acquireAsync(name);
        CompletableFuture<Hold> timed = client.acquireAsync(name);
        awaitWaiters(name, 2);

        cancelled.cancel(true);
        assertThatThrownBy(() -> result(timed.orTimeout(1, TimeUnit.MILLISECONDS)))
                .hasCauseInstanceOf(TimeoutException.class);
        awaitWaiters(name, 0);
        hold.close();
        awaitFree(name);
    }

    @Test
    void aWaiterEvictedFromTheLineIsTold() throws Exception {
        client().acquire(name);
        LockClient client = client();
        awaitEvents(client);
        CompletableFuture<Hold> waiter = client.acquireAsync(name);
        awaitWaiters(name, 1);

        adminClient().api().evict(name, state(name).queue().get(0).sequencer(), false);

        assertThatThrownBy(() -> result(waiter))
                .cause()
                .isInstanceOfSatisfying(
                        HoldfastException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.ENDED))
                .hasMessageContaining("evicted");
    }

    @Test
    void closingTheClientGivesUpItsLeaseButNotItsPlainSequencers() throws Exception {
        String idle = uniqueName();
        String plain = uniqueName();
        String wanted = uniqueName();
        other().post("acquire", "lock", wanted, "ttlMs", 300_000).expect(200);
        LockClient client = client();
        Hold open = client.acquire(name);
        CompletableFuture<LossReason> loss = lossOf(open);
        cycle(client, idle);
        client.api().acquire(plain, Terms.DEFAULT, Duration.ZERO);
        Future<Hold> waiter = inThread(() -> client.acquire(wanted));
        awaitWaiters(wanted, 1);

        client.close();

        assertThat(open.isHeld()).isFalse();
        assertThat(result(loss)).isEqualTo(LossReason.CLIENT_CLOSED);
        assertThatThrownBy(() -> result(waiter)).hasCauseInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> client.acquire(idle)).isInstanceOf(IllegalStateException.class);
        assertThat(fences(name)).isEmpty();
        assertThat(fences(idle)).isEmpty();
        assertThat(state(wanted).queue()).isEmpty();
        assertThat(fences(plain)).hasSize(1);
    }

    @Test
    void callbacksThatBlockDelayNeitherRenewalsNorOtherCallbacks() throws Exception {
        LockClient client = client(builder().leaseTime(SHORT_LEASE));
        CountDownLatch entered = new CountDownLatch(3);
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        closing(() -> over.complete(true));
        List<Hold> holds = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            holds.add(client.acquire(name + i).onRecall(() -> {
                entered.countDown();
                over.join();
            }));
            other().post("sequencers", "lock", name + i).expect(201);
        }
        assertThat(entered.await(1, TimeUnit.MINUTES)).isTrue();

        var expiry = state(name + 0).holders().get(0).expiresAt();
        eventually().until(() -> state(name + 0).holders().get(0).expiresAt().isAfter(expiry.plus(SHORT_LEASE)));
        assertThat(holds).allMatch(Hold::isHeld);
    }
}
