package dev.holdfast.acceptance.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.protocol.LineEntry;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Sql;
import dev.holdfast.testkit.TcpProxy;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ways in which lock services go wrong. Lost replies are in {@link GuaranteesIT}, odd names in {@link NamesIT}. */
class PitfallsIT extends RestTest {
    @Test
    void theLineMovesOnPastARevokedSequencer() {
        Reply hold = alice.hold(lock);
        Reply middle = bob.enqueue(lock);
        CompletableFuture<Reply> last = carol.startWaiting(lock);
        assertThat(bob.revoke(middle.token()).expect(200).flag("revoked")).isTrue();
        alice.finish(hold);
        assertThat(last.join().expect(200).number("sequencer")).isEqualTo(middle.number("sequencer") + 1);
    }

    @Test
    void anExpiredSequencerThatWasNotSweptYetStaysEnded() {
        Reply hold = alice.hold(lock, "ttlMs", 2_000);
        try (Sql sql = sql()) {
            // No sweep can touch the row while this transaction has it.
            sql.run("BEGIN");
            sql.run("SELECT 1 FROM holdfast.lock WHERE name = ? FOR UPDATE", lock);
            awaitPast(hold.time("expiresAt"));
            CompletableFuture<Reply> renewal = alice.rest().postAsync("keep-alive", "token", hold.token());
            sql.run("COMMIT");
            renewal.join().expect(410, "ended");
        }
        alice.keepAlive(hold.token()).expect(410, "ended");
        bob.hold(lock);
    }

    @ParameterizedTest
    @ValueSource(strings = {"bob", "alice"})
    void anExpiredHolderCannotTouchItsSuccessor(String successorId) {
        Caller successor = caller(successorId);
        Reply stale = alice.hold(lock, "ttlMs", SHORT_MS);
        Reply current = successor.holdWhenFree(lock);

        alice.release(stale.token()).expect(410, "ended");
        alice.keepAlive(stale.token(), "ttlMs", LONG_MS).expect(410, "ended");
        alice.validate(stale.token(), lock).expect(409);

        assertThat(successor.validate(current.token(), lock).expect(200).time("expiresAt"))
                .isEqualTo(current.time("expiresAt"));
    }

    @Test
    void aReleasedTokenIsNotValidThoughItsExpIsAhead() {
        Reply hold = alice.hold(lock, "ttlMs", LONG_MS);
        alice.finish(hold);
        alice.validate(hold.token(), lock).expect(409, "not-held");
    }

    @Test
    void aTokenFromBeforeADeletionTouchesNothingInTheNewLock() {
        alice.create(lock);
        Reply old = alice.hold(lock);
        alice.finish(old);
        alice.delete(lock).expect(204);
        alice.create(lock);
        Reply current = alice.hold(lock);

        assertThat(current.fence()).isGreaterThan(old.fence());
        alice.keepAlive(old.token()).expect(410, "ended");
        alice.release(old.token()).expect(410, "ended");
        alice.revoke(old.token()).expect(410, "ended");
        alice.validate(old.token(), lock).expect(409, "not-held");
        alice.validate(current.token(), lock).expect(200);
    }

    @Test
    void anOldKeepAliveDeliveredTwiceLocksNobodyOut() {
        try (TcpProxy proxy = proxy()) {
            String first = alice.hold(lock).token();
            CompletableFuture<String> recorded = proxy.recordNext(request -> true);
            String second = through(proxy, alice).keepAlive(first).expect(200).token();

            assertThat(proxy.duplicate(recorded.join())).isEqualTo(200);
            String third = alice.keepAlive(second).expect(200).token();
            assertThat(proxy.duplicate(recorded.join())).isEqualTo(409);
            alice.finish(alice.keepAlive(third));
            assertThat(proxy.duplicate(recorded.join())).isEqualTo(410);
            bob.hold(lock);
        }
    }

    @Test
    void aWaitThatIsCutEverySecondKeepsItsOnePlace() {
        Reply hold = alice.hold(lock);
        long place = hold.number("sequencer") + 1;
        try (TcpProxy proxy = proxy()) {
            Caller unlucky = through(proxy, bob);
            Object[] claim = {"lock", lock, "claimId", "c", "waitMs", 15_000};
            CompletableFuture<Reply> attempt = unlucky.rest().postAsync("acquire", claim);
            eventually().until(() -> alice.inspect(lock).queue().size() == 1);
            CompletableFuture<Reply> behind = carol.startWaiting(lock);

            for (Instant end = Instant.now().plusSeconds(15); Instant.now().isBefore(end); ) {
                awaitPast(Instant.now().plusSeconds(1));
                proxy.cut();
                CompletableFuture<Reply> cut = attempt;
                eventually().until(cut::isCompletedExceptionally);
                attempt = unlucky.rest().postAsync("acquire", claim);
                assertThat(alice.inspect(lock).queue())
                        .extracting(LineEntry::sequencer)
                        .containsExactly(place, place + 1);
            }

            alice.finish(hold);
            Reply grant = attempt.join().expect(200);
            assertThat(grant.number("sequencer")).isEqualTo(place);
            bob.finish(grant);
            behind.join().expect(200);
        }
    }

    @Test
    void aLoneWaiterIsGrantedWhenTheVanishedHolderExpires() {
        Reply vanished = alice.hold(lock, "ttlMs", 2_000);
        bob.holdWhenFree(lock);
        Instant expiry = vanished.time("expiresAt");
        assertThat(bob.holderOf(lock).since()).isBetween(expiry, expiry.plusSeconds(20));
    }
}
