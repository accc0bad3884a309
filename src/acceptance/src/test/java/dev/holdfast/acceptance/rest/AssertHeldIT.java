package dev.holdfast.acceptance.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Sql;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AssertHeldIT extends RestTest {
    @AutoClose
    private final Sql sql = sql();

    @Test
    void onlyTheLiveGrantPasses() {
        Reply hold = alice.hold(lock);
        assertHeld(hold.fence());
        isRefused(hold.fence() + 1);
        assertThatThrownBy(() -> sql.run("SELECT holdfast.assert_held(?, ?)", uniqueName(), hold.fence()))
                .hasMessageContaining("not held");
        assertThatThrownBy(() -> sql.run("SELECT holdfast.assert_held(?, NULL)", lock))
                .hasMessageContaining("not held");
        alice.finish(hold);
        isRefused(hold.fence());
    }

    @Test
    void aWriterThatPausedPastItsLeaseIsRefusedThoughItsTransactionBeganInTime() {
        sql.run("BEGIN");
        sql.run("SELECT now()");
        Reply hold = alice.hold(lock, "ttlMs", SHORT_MS);
        awaitPast(hold.time("expiresAt"));
        isRefused(hold.fence());
    }

    @Test
    void anEvictedHolderAndOneWhoseLeaseIsGoneAreRefused() {
        Reply evicted = alice.hold(lock, "mode", "shared");
        String lease = bob.newLease(LONG_MS);
        Reply onLease = bob.hold(lock, "mode", "shared", "lease", lease);
        admin.evict(lock, "sequencer", evicted.number("sequencer")).expect(200);
        isRefused(evicted.fence());
        assertHeld(onLease.fence());
        bob.rest().delete("leases/" + lease).expect(204);
        isRefused(onLease.fence());
    }

    @Test
    void anOpenTransactionDelaysTheNextGrantOfThatLockAlone() {
        Reply hold = alice.hold(lock);
        sql.run("BEGIN");
        assertHeld(hold.fence());

        alice.finish(alice.keepAlive(hold.token()));
        assertThat(bob.whyBusy(lock, "waitMs", 600)).isEqualTo("delayed");
        CompletableFuture<Reply> waiter = bob.startWaiting(lock);
        carol.finish(carol.hold(uniqueName()));

        Instant beforeCommit = Instant.now();
        sql.run("COMMIT");
        waiter.join().expect(200);
        assertThat(bob.holderOf(lock).since()).isAfter(beforeCommit.minusSeconds(1));
    }

    @Test
    void neitherEvictionNorDeletionGetsPastAnOpenTransaction() {
        Reply hold = alice.hold(lock);
        sql.run("BEGIN");
        assertHeld(hold.fence());
        admin.evict(lock, "now", true).expect(200);
        assertThat(admin.delete(lock).status()).isIn(204, 409);
        bob.acquire(lock).expect(409, "busy");
        sql.run("ROLLBACK");
        bob.holdWhenFree(lock);
    }

    @ParameterizedTest
    @ValueSource(strings = {"REPEATABLE READ", "SERIALIZABLE"})
    void anOldSnapshotCannotVouchForAnEndedHold(String isolation) {
        Reply hold = alice.hold(lock);
        sql.run("BEGIN ISOLATION LEVEL " + isolation);
        sql.run("SELECT count(*) FROM holdfast.holders");
        alice.finish(hold);
        bob.hold(lock);
        assertThatThrownBy(() -> assertHeld(hold.fence())).hasMessageContaining(isolation);
    }

    private void assertHeld(long fence) {
        sql.run("SELECT holdfast.assert_held(?, ?)", lock, fence);
    }

    private void isRefused(long fence) {
        assertThatThrownBy(() -> assertHeld(fence)).hasMessageContainingAll("55000", lock, "not held");
    }
}
