package dev.holdfast.acceptance.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.protocol.LineEntry;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Sql;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Shared holds, and semaphores. */
class SharedAndCountedIT extends RestTest {
    @Test
    void readersEnterTogetherEachWithItsOwnFence() {
        Reply writer = carol.hold(lock);
        CompletableFuture<Reply> first = alice.startWaiting(lock, "mode", "shared");
        CompletableFuture<Reply> second = bob.startWaiting(lock, "mode", "shared");
        carol.finish(writer);
        assertThat(first.join().expect(200).fence()).isGreaterThan(writer.fence());
        assertThat(second.join().expect(200).fence()).isGreaterThan(first.join().fence());
        assertThat(carol.whyBusy(lock)).isEqualTo("held");
        try (Sql sql = sql()) {
            assertThat(sql.column("SELECT client_id FROM holdfast.holders WHERE lock_name = ?", lock))
                    .containsExactlyInAnyOrder("alice", "bob");
        }
    }

    @Test
    void aWaitingWriterIsNotStarvedByLaterReaders() {
        Reply reader = alice.hold(lock, "mode", "shared");
        CompletableFuture<Reply> writer = bob.startWaiting(lock);
        carol.acquire(lock, "mode", "shared").expect(409, "busy");
        CompletableFuture<Reply> lateReader = carol.startWaiting(lock, "mode", "shared");
        alice.finish(reader);
        assertThat(bob.holderOf(lock).clientId()).isEqualTo("bob");
        bob.finish(writer.join());
        lateReader.join().expect(200);
    }

    @Test
    void readersBehindAWriterThatLeavesEnterAtOnce() {
        alice.hold(lock, "mode", "shared");
        Reply writer = bob.enqueue(lock);
        CompletableFuture<Reply> reader = carol.startWaiting(lock, "mode", "shared");
        bob.revoke(writer.token()).expect(200);
        reader.join().expect(200);
        assertThat(alice.inspect(lock).holders()).hasSize(2);
    }

    @Test
    void eachReaderHasItsOwnLease() {
        Reply brief = alice.hold(lock, "mode", "shared", "ttlMs", SHORT_MS);
        Reply lasting = bob.hold(lock, "mode", "shared");
        awaitPast(brief.time("expiresAt"));
        assertThat(carol.whyBusy(lock)).isEqualTo("held");
        assertThat(bob.holderOf(lock).fence()).isEqualTo(lasting.fence());
        bob.finish(lasting);
        carol.hold(lock);
    }

    @Test
    void aSharedHoldDoesNotValidateAsExclusive() {
        Reply reader = alice.hold(lock, "mode", "shared");
        alice.validate(reader.token(), lock).expect(409, "wrong-mode");
        alice.validate(reader.token(), lock, "mode", "shared").expect(200);
    }

    @Test
    void aSemaphoreNeverAdmitsMoreThanItsPermits() throws Exception {
        alice.create(lock, "permits", 3);
        AtomicInteger inside = new AtomicInteger();
        inParallel(8, thread -> {
            for (int round = 0; round < 5; round++) {
                Reply hold = alice.holdWhenFree(lock);
                assertThat(inside.incrementAndGet()).isLessThanOrEqualTo(3);
                assertThat(alice.inspect(lock).holders()).hasSizeBetween(1, 3);
                inside.decrementAndGet();
                alice.finish(hold);
            }
        });
    }

    @Test
    void raisingPermitsAdmitsWaiters() {
        alice.create(lock, "permits", 2);
        alice.hold(lock);
        bob.hold(lock);
        assertThat(carol.whyBusy(lock)).isEqualTo("held");
        CompletableFuture<Reply> waiter = carol.startWaiting(lock);
        alice.rest().putLock(lock, "permits", 3).expect(200);
        waiter.join().expect(200);
        assertThat(alice.inspect(lock).holders()).hasSize(3);
    }

    @Test
    void loweringPermitsEndsNoHoldAndAdmitsNobodyUntilThereIsRoom() {
        alice.create(lock, "permits", 2);
        Reply first = alice.hold(lock);
        Reply second = bob.hold(lock);
        CompletableFuture<Reply> waiter = carol.startWaiting(lock);
        alice.rest().putLock(lock, "permits", 1).expect(200);
        alice.finish(first);
        assertThat(alice.inspect(lock).holders())
                .extracting(LineEntry::clientId)
                .containsExactly("bob");
        bob.finish(second);
        waiter.join().expect(200);
    }

    @Test
    void anEvictionWithoutANumberTakesEveryHolder() {
        alice.hold(lock, "mode", "shared");
        bob.hold(lock, "mode", "shared");
        admin.evict(lock, "now", true).expect(200);
        carol.hold(lock);
    }
}
