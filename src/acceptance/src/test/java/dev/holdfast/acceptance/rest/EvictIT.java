package dev.holdfast.acceptance.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.testkit.Reply;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class EvictIT extends RestTest {
    @Test
    void anEvictedHolderIsInvalidAtOnceButBlocksTheLineUntilItReleases() {
        Reply hold = alice.hold(lock);
        CompletableFuture<Reply> waiter = bob.startWaiting(lock);
        admin.evict(lock).expect(200);

        alice.validate(hold.token(), lock).expect(409, "not-held");
        alice.keepAlive(hold.token()).expect(410, "ended");
        assertThat(alice.holderOf(lock).evicted()).isTrue();
        assertThat(waiter).isNotDone();

        alice.finish(hold);
        waiter.join().expect(200);
    }

    @Test
    void anEvictedHolderThatStaysSilentBlocksTheLineUntilItsExpiry() {
        Reply hold = alice.hold(lock, "ttlMs", ROOMY_MS, "claimId", "c");
        admin.evict(lock).expect(200);
        assertThat(alice.acquire(lock, "claimId", "c", "ttlMs", LONG_MS).status())
                .isIn(409, 410);
        bob.holdWhenFree(lock);
        assertThat(bob.holderOf(lock).since()).isAfterOrEqualTo(hold.time("expiresAt"));
    }

    @Test
    void nowSkipsTheWait() {
        Reply hold = alice.hold(lock, "ttlMs", LONG_MS);
        CompletableFuture<Reply> waiter = bob.startWaiting(lock);
        admin.evict(lock, "now", true).expect(200);
        assertThat(waiter.join().expect(200).fence()).isGreaterThan(hold.fence());
        alice.release(hold.token()).expect(410, "ended");
    }

    @Test
    void anEvictedPlaceJustEnds() {
        Reply hold = alice.hold(lock);
        CompletableFuture<Reply> waiter = bob.startWaiting(lock);
        long place = hold.number("sequencer") + 1;
        admin.evict(lock, "sequencer", place).expect(200);
        waiter.join().expect(410, "ended");
        alice.validate(hold.token(), lock).expect(200);
        admin.evict(lock, "sequencer", place).expect(410, "ended");
    }

    @Test
    void anUnknownLockCannotBeEvicted() {
        admin.evict(lock).expect(404, "no-such-lock");
    }
}
