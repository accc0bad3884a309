package dev.holdfast.acceptance.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Rest;
import dev.holdfast.testkit.Sql;
import java.sql.Timestamp;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The view {@code holdfast.blocking}, as a reader sees it. */
@Execution(ExecutionMode.CONCURRENT)
class BlockingIT extends OpsTest {
    private final Sql reader = sessionAs(READER);

    @AfterEach
    void disconnect() {
        reader.close();
    }

    private List<Tuple> blocking(String columns) {
        return rows(
                reader,
                "SELECT " + columns
                        + " FROM holdfast.blocking WHERE lock_name = ? ORDER BY position, blocker_sequencer",
                lock);
    }

    private List<Tuple> whoWaitsForWhom() {
        return blocking("client_id, reason, blocker_client_id");
    }

    @Test
    void everyoneInLineWaitsForTheHolder() {
        Reply hold = alice.hold(lock, "owner", "web-1", "note", "export");
        assertThat(whoWaitsForWhom()).isEmpty();
        CompletableFuture<Reply> waiter = bob.startWaiting(lock, "owner", "web-2");
        Reply place = carol.enqueue(lock);

        assertThat(blocking(
                        "position, state, client_name, owner, reason, blocker_sequencer, blocker_owner, blocker_note"))
                .containsExactly(
                        tuple(1L, "waiting", "bob", "web-2", "held", 1L, "web-1", "export"),
                        tuple(2L, "queued", "carol", null, "held", 1L, "web-1", "export"));
        assertThat(blocking("waited > '0' AND blocker_since < since AND since < blocker_until"))
                .containsOnly(tuple(true));

        carol.revoke(place.token()).expect(200);
        alice.finish(hold);
        waiter.join().expect(200);
        assertThat(whoWaitsForWhom()).isEmpty();
    }

    @Test
    void aQueuedHeadReservesAFreeLock() {
        Reply head = alice.enqueue(lock);
        CompletableFuture<Reply> waiter = bob.startWaiting(lock);

        assertThat(whoWaitsForWhom()).containsExactly(tuple("bob", "reserved", "alice"));

        alice.revoke(head.token()).expect(200);
        bob.finish(waiter.join());
    }

    @Test
    void underSlimAPlaceReservesNothing() {
        alice.create(lock, "policy", "slim");
        alice.enqueue(lock);
        bob.enqueue(lock);

        assertThat(whoWaitsForWhom()).isEmpty();
    }

    @Test
    void aSharedClaimBehindAnExclusiveOneWaitsForThatAndNotForTheSharedHolder() {
        alice.hold(lock, "mode", "shared");
        bob.enqueue(lock);
        carol.enqueue(lock, "mode", "shared");

        assertThat(whoWaitsForWhom()).containsExactly(tuple("bob", "held", "alice"), tuple("carol", "reserved", "bob"));
    }

    @Test
    void holdersOfASemaphoreBlockOnlyOnceItIsFull() {
        alice.create(lock, "permits", 2);
        alice.hold(lock);
        Reply place = bob.enqueue(lock);
        carol.enqueue(lock);
        assertThat(whoWaitsForWhom()).containsExactly(tuple("carol", "reserved", "bob"));

        bob.lockWith(place.token()).expect(200);
        assertThat(whoWaitsForWhom()).containsExactly(tuple("carol", "held", "alice"), tuple("carol", "held", "bob"));
    }

    @Test
    void aDelayShowsWhenItEnds() {
        alice.finish(alice.hold(lock, "minHoldMs", 600_000));
        bob.enqueue(lock);

        assertThat(whoWaitsForWhom()).containsExactly(tuple("bob", "delayed", null));
        Timestamp until = (Timestamp) blocking("blocker_until").get(0).toArray()[0];
        assertThat(until.toInstant().truncatedTo(ChronoUnit.MILLIS))
                .isEqualTo(bob.inspect(lock).delayedUntil());
    }

    @Test
    void anOpenTransactionThatCalledAssertHeldIsNamedByItsBackend() {
        try (Sql application = sessionAs(APPLICATION)) {
            int pid = (int) application.number("SELECT pg_backend_pid()");
            String role = application.column("SELECT session_user").get(0);
            application.run("SET application_name = 'ledger'");
            Reply hold = alice.hold(lock);
            application.run("BEGIN");
            application.run("SELECT holdfast.assert_held(?, ?)", lock, hold.fence());
            CompletableFuture<Reply> waiter = bob.startWaiting(lock);
            assertThat(blocking("reason")).containsExactly(tuple("held"), tuple("assert_held"));

            alice.finish(hold);
            assertThat(blocking("client_id, reason, blocker_pid, blocker_role, blocker_application"))
                    .containsExactly(tuple("bob", "assert_held", pid, role, "ledger"));

            application.run("COMMIT");
            bob.finish(waiter.join());
        }
    }

    @Test
    void aNodeThatOnlyChecksForSuchTransactionsIsNotBlamed() {
        alice.hold(lock);
        bob.enqueue(lock);
        try (Sql node = ownerSession()) {
            node.run("BEGIN");
            node.run("SELECT pg_advisory_xact_lock_shared(holdfast.grant_key(?))", lock);

            assertThat(blocking("reason")).containsExactly(tuple("held"));
        }
    }

    @Test
    void rowsGrowWithHoldersPlusWaitersNotWithTheirProduct() {
        Object holder = Rest.json("call", "acquire", "lock", lock, "mode", "shared");
        Object waiter = Rest.json("call", "sequencers", "lock", lock);
        alice.batch(Collections.nCopies(30, holder).toArray()).expect(200);
        bob.batch(Collections.nCopies(40, waiter).toArray()).expect(200);

        assertThat(rows(reader, """
                        SELECT count(*), count(DISTINCT sequencer) AS waiters, count(DISTINCT blocker_sequencer) AS holders
                        FROM holdfast.blocking WHERE lock_name = ?""", lock)).containsExactly(tuple(69L, 40L, 30L));
    }
}
