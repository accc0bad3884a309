package dev.holdfast.acceptance.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.holdfast.protocol.HistoryPage;
import dev.holdfast.protocol.HistoryPage.FinishedHold;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Rest;
import dev.holdfast.testkit.Sql;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** History and contention, through REST and through the views. */
@Isolated("Other tests' holds would push these out of the recent ones")
class HistoryIT extends OpsTest {
    private static HistoryPage history(Rest caller, Object... parameters) {
        return HistoryPage.read(caller.get("history", parameters).expect(200).json());
    }

    private static List<JsonObject> hottest(Rest caller, Object... parameters) {
        return caller.get("contention", parameters).expect(200).objects("locks");
    }

    @Test
    void everyFinishedHoldIsListedWithHowItEnded() {
        alice.finish(alice.hold(lock, "owner", "web-1", "note", "export"));
        bob.revoke(bob.hold(lock, "mode", "shared").token()).expect(200);
        bob.revoke(bob.enqueue(lock).token()).expect(200);
        carol.hold(lock, "ttlMs", 1_000);
        alice.holdWhenFree(lock);
        admin.evict(lock, "now", true).expect(200);
        bob.hold(lock);

        List<FinishedHold> holds = history(alice.rest(), "name", lock).holds();
        assertThat(holds)
                .extracting(FinishedHold::clientId, FinishedHold::ending, FinishedHold::evictedBy)
                .containsExactly(
                        tuple("alice", "evicted", "admin"),
                        tuple("carol", "expired", null),
                        tuple("bob", "revoked", null),
                        tuple("alice", "released", null));
        assertThat(holds.get(1).heldMs()).isEqualTo(1_000);
        try (Sql reader = sessionAs(READER)) {
            String columns = "fence, client_name, mode, owner, note, ending, evicted_by";
            assertThat(rows(reader, "SELECT " + columns + " FROM holdfast.history WHERE lock_name = ?", lock))
                    .isEqualTo(holds.stream()
                            .map(hold -> tuple(
                                    hold.fence(),
                                    hold.clientId(),
                                    hold.mode().text(),
                                    hold.owner(),
                                    hold.note(),
                                    hold.ending(),
                                    hold.evictedBy()))
                            .toList());
            assertThat(rows(reader, """
                            SELECT waited::text, held::text FROM holdfast.history
                            WHERE lock_name = ? AND ending = 'expired'""", lock)).containsExactly(tuple("00:00:00", "00:00:01"));
        }
    }

    @Test
    void pagesFollowEachOtherAndARoleSeesOnlyItsPrefix() {
        for (int i = 0; i < 3; i++) {
            alice.finish(alice.hold(lock + "/mine"));
            alice.finish(alice.hold(lock + "/theirs"));
        }
        Rest limited = as("auditor", "holdfast-read:" + lock + "/m");

        HistoryPage first = history(limited, "limit", 2);
        HistoryPage second = history(limited, "limit", 2, "before", first.next());
        assertThat(first.holds())
                .extracting(FinishedHold::lock, FinishedHold::sequencer)
                .containsExactly(tuple(lock + "/mine", 3L), tuple(lock + "/mine", 2L));
        assertThat(second.holds()).extracting(FinishedHold::sequencer).containsExactly(1L);
        assertThat(history(limited, "name", lock + "/mine", "limit", 3).next()).isNull();
        limited.get("history", "name", lock + "/theirs").expect(403, "forbidden");
        limited.get("history", "before", "yesterday").expect(400, "invalid");

        assertThat(hottest(limited)).extracting(hot -> hot.string("name")).containsExactly(lock + "/mine");
        assertThat(hottest(limited, "prefix", lock + "/theirs")).isEmpty();
        limited.get("contention", "limit", 0).expect(400, "invalid");
        limited.withBearer(null).get("contention").expect(401, "unauthenticated");
    }

    @Test
    void theLockThatWasWaitedForIsHotterThanOneThatWasOnlyUsed() {
        String calm = lock + "/calm";
        String hot = lock + "/hot";
        for (int i = 0; i < 3; i++) {
            alice.finish(alice.hold(calm));
        }
        Reply hold = alice.hold(hot);
        CompletableFuture<Reply> waiter = bob.startWaiting(hot);
        carol.enqueue(hot);
        alice.finish(hold);
        bob.finish(waiter.join());

        List<JsonObject> locks = hottest(alice.rest(), "prefix", lock);
        assertThat(locks)
                .extracting(row -> tuple(
                        row.string("name"), row.number("waiters"), row.number("holds"), row.number("contendedHolds")))
                .containsExactly(tuple(hot, 1L, 2L, 1L), tuple(calm, 0L, 3L, 0L));
        long waitedMs = history(bob.rest(), "name", hot).holds().get(0).waitedMs();
        assertThat(locks.get(0).number("totalWaitMs")).isGreaterThan(waitedMs);
        assertThat(locks.get(1).number("totalWaitMs")).isZero();
        assertThat(hottest(alice.rest(), "prefix", lock, "limit", 1)).hasSize(1);
    }

    @Test
    void holdsOlderThanThirtyDaysArePruned() {
        alice.finish(alice.hold(lock));
        alice.finish(alice.hold(lock));
        try (Sql owner = ownerSession()) {
            List<String> oldest = owner.column("SELECT id FROM holdfast.finished_hold ORDER BY id LIMIT 2");
            String age = "UPDATE holdfast.finished_hold SET ended_at = now() - ?::interval WHERE id = ?::bigint";
            owner.run(age, "29 days", oldest.get(1));
            owner.run(age, "31 days", oldest.get(0));

            eventually()
                    .untilAsserted(() -> assertThat(owner.column("SELECT min(id) FROM holdfast.history"))
                            .containsExactly(oldest.get(1)));
        }
    }
}
