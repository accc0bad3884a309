package dev.holdfast.acceptance.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Sql;
import java.sql.Timestamp;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ViewsIT extends RestTest {
    @AutoClose
    private final Sql sql = sql();

    @Test
    void holdersAndWaitersShowTheLine() {
        Reply hold = alice.hold(lock, "owner", "host-1", "note", "nightly report");
        CompletableFuture<Reply> waiter = bob.startWaiting(lock);
        carol.enqueue(lock);

        Map<String, Object> holder = rows("holders").get(0);
        assertThat(holder)
                .containsEntry("sequencer", hold.number("sequencer"))
                .containsEntry("state", "held")
                .containsEntry("client_id", "alice")
                .containsEntry("owner", "host-1")
                .containsEntry("note", "nightly report")
                .containsEntry("fence", hold.fence());
        assertThat(((Timestamp) holder.get("expires_at")).getTime())
                .isEqualTo(hold.time("expiresAt").toEpochMilli());
        assertThat(rows("waiters"))
                .extracting(row -> row.get("client_id") + " " + row.get("state"))
                .containsExactly("bob waiting", "carol queued");

        alice.finish(hold);
        waiter.join().expect(200);
        assertThat(rows("holders")).extracting(row -> row.get("client_id")).containsExactly("bob");
        assertThat(rows("waiters")).hasSize(1);
    }

    @Test
    void whatHasExpiredIsGoneWithoutASweep() {
        alice.hold(lock, "lease", alice.newLease(ROOMY_MS));
        Reply place = bob.enqueue(lock, "ttlMs", ROOMY_MS);
        sql.run("BEGIN");
        sql.run("SELECT 1 FROM holdfast.lock WHERE name = ? FOR UPDATE", lock);
        awaitPast(place.time("expiresAt"));
        assertThat(rows("holders")).isEmpty();
        assertThat(rows("waiters")).isEmpty();
    }

    @Test
    void theClientsNameComesFromItsBearer() {
        String bearer = service()
                .issuer()
                .sign(claims -> claims.put("iss", "holdfast-local")
                        .put("sub", "4711")
                        .put("iat", System.currentTimeMillis() / 1000)
                        .put("upn", "dora@example.com")
                        .put("groups", List.of("holdfast-lock"))
                        .put("exp", System.currentTimeMillis() / 1000 + 600));
        alice.rest().withBearer(bearer).post("acquire", "lock", lock).expect(200);
        assertThat(rows("holders").get(0))
                .containsEntry("client_id", "4711")
                .containsEntry("client_name", "dora@example.com");
    }

    @ParameterizedTest
    @ValueSource(strings = {"holdfast.holders", "holdfast.waiters"})
    void theViewAndEachOfItsColumnsHaveAComment(String view) {
        String columns = "SELECT attname FROM pg_attribute WHERE attrelid = ?::regclass AND attnum > 0";
        assertThat(sql.column(columns, view))
                .contains("lock_name", "sequencer", "state", "client_id", "client_name")
                .contains("owner", "note", "since", "expires_at")
                .doesNotContain("code", "claim_id", "token");
        assertThat(sql.column(columns + " AND col_description(attrelid, attnum) IS NULL", view))
                .as("columns without a comment")
                .isEmpty();
        assertThat(sql.number("SELECT count(obj_description(?::regclass, 'pg_class'))", view))
                .isOne();
    }

    private List<Map<String, Object>> rows(String view) {
        return sql.run("SELECT * FROM holdfast." + view + " WHERE lock_name = ? ORDER BY sequencer", lock);
    }
}
