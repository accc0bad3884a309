package dev.holdfast.acceptance.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Sql;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** {@code holdfast.evict}, called by an operator. */
@Execution(ExecutionMode.CONCURRENT)
class SqlEvictIT extends OpsTest {
    private static final long LONG_MS = 600_000;

    private final Sql operator = sessionAs(OPERATOR);

    @AfterEach
    void disconnect() {
        operator.close();
    }

    private String evict(String arguments) {
        return operator.column("SELECT holdfast.evict(" + arguments + ")", lock).get(0);
    }

    @Test
    void anEvictedHolderIsInvalidButBlocksTheLineUntilItReleases() {
        Reply hold = alice.hold(lock, "ttlMs", LONG_MS);
        CompletableFuture<Reply> waiter = bob.startWaiting(lock);

        assertThat(evict("?")).isEqualTo("{1}");

        alice.validate(hold.token(), lock).expect(409, "not-held");
        alice.keepAlive(hold.token()).expect(410, "ended");
        assertThat(operator.column("SELECT blocker_client_id FROM holdfast.blocking WHERE lock_name = ?", lock))
                .containsExactly("alice");
        alice.finish(hold);
        waiter.join().expect(200);
        assertThat(rows(operator, "SELECT ending, evicted_by FROM holdfast.history WHERE lock_name = ?", lock))
                .containsExactly(tuple(
                        "evicted",
                        "sql:" + operator.column("SELECT session_user").get(0)));
    }

    @Test
    void withNowTheWaiterIsGrantedWithNoOtherTraffic() {
        Reply hold = alice.hold(lock, "ttlMs", LONG_MS);
        CompletableFuture<Reply> waiter = bob.startWaiting(lock);

        assertThat(evict("?, now => true")).isEqualTo("{1}");

        assertThat(waiter.join().expect(200).fence()).isGreaterThan(hold.fence());
        alice.release(hold.token()).expect(410, "ended");
    }

    @Test
    void aPlaceInLineJustEnds() {
        Reply head = alice.enqueue(lock, "ttlMs", LONG_MS);
        CompletableFuture<Reply> waiter = bob.startWaiting(lock);

        assertThat(evict("?, 1")).isEqualTo("{1}");

        waiter.join().expect(200);
        alice.lockWith(head.token()).expect(410, "ended");
    }

    @Test
    void aNumberPicksOneOfSeveralHoldersAndNullPicksAll() {
        Reply first = alice.hold(lock, "mode", "shared");
        Reply second = bob.hold(lock, "mode", "shared");
        carol.hold(lock, "mode", "shared");

        assertThat(evict("?, 2, true")).isEqualTo("{2}");
        bob.keepAlive(second.token()).expect(410, "ended");
        alice.keepAlive(first.token()).expect(200);

        assertThat(evict("?, NULL, true")).isEqualTo("{1,3}");
        assertThat(evict("?")).isEqualTo("{}");
        bob.hold(lock);
    }

    @Test
    void aHolderOnASharedLeaseIsNoLongerCovered() {
        String lease = alice.newLease(LONG_MS);
        alice.hold(lock, "lease", lease);

        evict("?");

        eventually()
                .untilAsserted(() -> assertThat(alice.renewLease(lease).objects("uncovered"))
                        .extracting(uncovered -> uncovered.string("reason"))
                        .containsExactly("evicted"));
    }

    @Test
    void rollingBackTakesTheOrderBack() {
        Reply hold = alice.hold(lock);
        operator.run("BEGIN");
        evict("?, now => true");
        operator.run("ROLLBACK");

        alice.keepAlive(hold.token()).expect(200);
    }

    @Test
    void anUnknownLockOrSequencerIsAnError() {
        assertThatThrownBy(() -> evict("?")).hasMessageContainingAll("P0002", "there is no lock");
        alice.hold(lock);
        assertThatThrownBy(() -> evict("?, 2")).hasMessageContainingAll("P0002", "no live sequencer 2");
    }
}
