package dev.holdfast.acceptance.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.protocol.LeaseInfo;
import dev.holdfast.testkit.Reply;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimeRulesIT extends RestTest {
    @ParameterizedTest
    @ValueSource(strings = {"release", "revoke", "expiry", "eviction"})
    void aMinimumHoldOutlastsTheHoldHoweverItEnds(String ending) {
        Reply hold = alice.hold(lock, "minHoldMs", LONG_MS, "ttlMs", ending.equals("expiry") ? SHORT_MS : LONG_MS);
        switch (ending) {
            case "expiry" -> awaitPast(hold.time("expiresAt"));
            case "eviction" -> admin.evict(lock, "now", true).expect(200);
            default -> alice.rest().post(ending, "token", hold.token()).expect(200);
        }
        assertThat(bob.whyBusy(lock)).isEqualTo("delayed");
        assertThat(alice.whyBusy(lock, "mode", "shared")).isEqualTo("delayed");
        admin.delete(lock).expect(409, "in-use");
    }

    @Test
    void aWaiterIsWokenWhenTheMinimumHoldHasPassed() {
        Reply hold = alice.hold(lock, "minHoldMs", 2_000);
        Instant granted = alice.holderOf(lock).since();
        alice.finish(hold);
        bob.holdWhenFree(lock);
        assertThat(bob.holderOf(lock).since()).isAfterOrEqualTo(granted.plusMillis(2_000));
    }

    @Test
    void aLockDelayFollowsAnExpiryAndThenWakesTheWaiter() {
        alice.create(lock, "lockDelayMs", 1_500);
        Reply hold = alice.hold(lock, "ttlMs", SHORT_MS);
        bob.holdWhenFree(lock);
        assertThat(bob.holderOf(lock).since())
                .isAfterOrEqualTo(hold.time("expiresAt").plusMillis(1_500));
    }

    @Test
    void aLockDelayDoesNotFollowARelease() {
        alice.create(lock, "lockDelayMs", LONG_MS);
        alice.finish(alice.hold(lock));
        awaitPast(bob.hold(lock, "ttlMs", SHORT_MS).time("expiresAt"));
        assertThat(carol.whyBusy(lock)).isEqualTo("delayed");
    }

    @Test
    void noRenewalPassesTheMaximumHold() {
        alice.create(lock, "maxHoldMs", 90_000);
        Reply hold = alice.hold(lock, "claimId", "c");
        Instant limit = alice.holderOf(lock).since().plusMillis(90_000);
        assertThat(alice.keepAlive(hold.token(), "ttlMs", LONG_MS).time("expiresAt"))
                .isEqualTo(limit);
        assertThat(alice.hold(lock, "claimId", "c", "ttlMs", LONG_MS).time("expiresAt"))
                .isEqualTo(limit);
    }

    @Test
    void aLeaseRenewalSaysWhichHoldIsCappedAndTheWaiterGetsIt() {
        alice.create(lock, "maxHoldMs", ROOMY_MS);
        String lease = alice.newLease(ROOMY_MS);
        alice.hold(lock, "lease", lease);
        LeaseInfo.Uncovered capped = eventually()
                .until(() -> LeaseInfo.read(alice.renewLease(lease).json()).uncovered(), list -> !list.isEmpty())
                .get(0);
        assertThat(capped.reason()).isEqualTo("capped");

        CompletableFuture<Reply> waiter = bob.startWaiting(lock);
        eventually().until(() -> alice.renewLease(lease).expect(200) != null && waiter.isDone());
        assertThat(bob.holderOf(lock).since()).isAfterOrEqualTo(capped.expiresAt());
    }

    @Test
    void aHolderThatNeverLetsGoLosesTheLockAfterTheRecallGrace() {
        alice.create(lock, "recallGraceMs", ROOMY_MS);
        AtomicReference<Reply> newest = new AtomicReference<>(alice.hold(lock, "ttlMs", ROOMY_MS));
        Instant beforeRecall = Instant.now();
        CompletableFuture<Reply> waiter = bob.startWaiting(lock);
        eventually().until(() -> {
            Reply renewal = alice.keepAlive(newest.get().token());
            newest.updateAndGet(last -> renewal.status() == 200 ? renewal : last);
            return renewal.status() == 410;
        });
        waiter.join().expect(200);
        assertThat(bob.holderOf(lock).since())
                .isAfterOrEqualTo(newest.get().time("expiresAt"))
                .isAfter(beforeRecall.plusMillis(ROOMY_MS - 1));
    }

    @Test
    void theRecallGraceIsLiftedWhenTheLineEmpties() {
        alice.create(lock, "recallGraceMs", 0);
        Reply hold = alice.hold(lock);
        Reply place = bob.enqueue(lock);
        Reply capped = alice.keepAlive(hold.token(), "ttlMs", LONG_MS).expect(200);
        assertThat(capped.time("expiresAt")).isEqualTo(hold.time("expiresAt"));
        bob.revoke(place.token()).expect(200);
        assertThat(alice.keepAlive(capped.token(), "ttlMs", LONG_MS).time("expiresAt"))
                .isAfter(hold.time("expiresAt"));
    }
}
