package dev.holdfast.acceptance.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdfast.client.Hold;
import dev.holdfast.client.LockClient;
import dev.holdfast.client.LockOptions;
import dev.holdfast.protocol.LineEntry;
import dev.holdfast.protocol.LockSettings;
import dev.holdfast.protocol.Mode;
import dev.holdfast.testkit.TcpProxy;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

@Execution(CONCURRENT)
class CachingIT extends ClientTest {
    @Test
    void aCachedLockIsTakenAndClosedWithoutTheNetwork() throws Exception {
        TcpProxy network = network();
        LockClient client = client(through(network));
        long fence = cycle(client, name);
        assertThat(state(name).holders()).singleElement().matches(LineEntry::cached);

        network.goSilent(EVENTS.negate());
        for (int i = 0; i < 1_000; i++) {
            assertThat(cycle(client, name)).isEqualTo(fence);
        }
    }

    @Test
    void aPlainTryGetsAnIdleCachedLockButNotOneInUse() throws Exception {
        LockClient client = client();
        awaitEvents(client);
        long fence = cycle(client, name);
        assertThat(other().post("acquire", "lock", name).expect(200).fence()).isGreaterThan(fence);
        assertThat(client.tryAcquire(name, Duration.ZERO)).isEmpty();

        String used = uniqueName();
        Hold hold = client.acquire(used);
        other().post("acquire", "lock", used).expect(409, "busy");
        assertThat(hold.isHeld()).isTrue();
    }

    @Test
    void aRecallLetsTheHolderFinish() throws Exception {
        LockClient client = client();
        CompletableFuture<Boolean> recalled = new CompletableFuture<>();
        Hold hold = client.acquire(name).onRecall(() -> recalled.complete(true));
        assertThat(hold.isRecalled()).isFalse();

        CompletableFuture<Hold> next = client().acquireAsync(name);
        result(recalled);
        assertThat(hold.isHeld()).isTrue();
        assertThat(fences(name)).containsExactly(hold.fence());

        hold.close();
        assertThat(client.tryAcquire(name, Duration.ZERO)).isEmpty();
        assertThat(result(next).fence()).isGreaterThan(hold.fence());
    }

    @Test
    void anIdleLockGoesBackInTime() throws Exception {
        cycle(client(builder().idleTime(Duration.ofMillis(300))), name);
        awaitFree(name);
    }

    @Test
    void aFullCacheDropsIdleLocksButNeverOneInUse() throws Exception {
        LockClient client = client(builder().cacheSize(8).leaseTime(Duration.ofSeconds(9)));
        Hold x = client.acquire(name);
        for (int i = 0; i < 60; i++) {
            cycle(client, name + "/" + i);
        }

        eventually().untilAsserted(() -> assertThat(heldCount()).isEqualTo(1 + 8));
        Instant expiry = state(name).holders().get(0).expiresAt();
        eventually().until(() -> state(name).holders().get(0).expiresAt().isAfter(expiry));
        assertThat(x.isHeld()).isTrue();
        assertThat(client.tryAcquire(name, Duration.ZERO)).isEmpty();
        other().post("acquire", "lock", name).expect(409, "busy");
    }

    @Test
    void aHitNeedsTheSameModeAndOwner() throws Exception {
        LockClient client = client();
        client.acquire(name, LockOptions.SHARED).close();
        try (Hold hold = client.acquire(name)) {
            assertThat(hold.mode()).isEqualTo(Mode.EXCLUSIVE);
            assertThat(state(name).holders()).extracting(LineEntry::mode).containsExactly(Mode.EXCLUSIVE);
        }
        client.acquire(name, LockOptions.DEFAULT.owner("another"));
        assertThat(state(name).holders()).extracting(LineEntry::owner).containsExactly("another");
    }

    @Test
    void aHoldWithANoteIsNotKept() throws Exception {
        client().acquire(name, LockOptions.DEFAULT.note("migrating")).close();
        awaitFree(name);
    }

    @Test
    void aLockWithAMaximumHoldIsNotKept() throws Exception {
        LockClient client = client();
        client.api().create(name, new LockSettings(null, null, null, 3_600_000L, null));
        long first = cycle(client, name);
        assertThat(cycle(client, name)).isGreaterThan(first);
    }

    @Test
    void aMinimumHoldKeepsOutItsOwnClientToo() throws Exception {
        LockClient client = client();
        long cached = cycle(client, name);
        LockOptions once = LockOptions.DEFAULT.minHold(Duration.ofHours(20));
        try (Hold hold = client.tryAcquire(name, Duration.ZERO, once).orElseThrow()) {
            assertThat(hold.fence()).isGreaterThan(cached);
        }

        assertThat(client.tryAcquire(name, Duration.ZERO, once)).isEmpty();
        assertThat(client.tryAcquire(name, Duration.ZERO)).isEmpty();
        assertThat(state(name).delayedUntil()).isNotNull();
    }

    @Test
    void nothingIsKeptWhileRecallsCannotBeHeard() throws Exception {
        TcpProxy network = network();
        LockClient client = client(through(network));
        awaitEvents(client);
        cycle(client, name);

        network.goSilent(EVENTS);
        network.cut();
        awaitFree(name);
        cycle(client, name);
        awaitFree(name);
    }

    @Test
    void aClientCanDeleteALockThatIsIdleInItsCache() throws Exception {
        LockClient client = client();
        long fence = cycle(client, name);
        assertThat(client.api().delete(name).status()).isEqualTo(204);
        assertThat(cycle(client, name)).isGreaterThan(fence);
    }
}
