package dev.holdfast.acceptance.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.testkit.Sql;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A commit's work does not grow with the tables, even under plans that were made while they were empty. */
@Tag("once")
@Tag("long")
class WritesAtSizeIT extends OpsTest {
    private static final String FILL = """
            WITH ids AS (SELECT i::bigint FROM generate_series(?::int, ?::int) i),
            locks AS (INSERT INTO holdfast.lock (name, version, used_at, next_number, last_fence, last_client_id)
                      SELECT i, 1, now(), 1, 0, '' FROM ids),
            line AS (INSERT INTO holdfast.sequencer (lock_name, number, id, joined_at, client_id, lease_id)
                     SELECT '1', i, i, now(), 'a', i FROM ids),
            leases AS (INSERT INTO holdfast.lease SELECT i, 'a', 1000, now(), NULL FROM ids)
            INSERT INTO holdfast.uncovered SELECT 1, i, '1', i, NULL, NULL, now() FROM ids""";

    /** Touches one row with each statement that looks rows up. */
    private static final String WRITE = """
            SELECT cardinality(holdfast.write_step(
                stamp => 1, decided_at => now(), valid_until => NULL, assumed_floor => 0,
                live_leases => '{1}', lease_expiries => ARRAY(SELECT expires_at FROM holdfast.lease WHERE id = 1),
                capped_leases => ARRAY(SELECT l FROM holdfast.lease l WHERE id = 1),
                read_locks => '{1}', read_versions => '{1}',
                new_locks => ARRAY(SELECT l FROM holdfast.lock l WHERE name = '1'),
                changed_locks => ARRAY(SELECT l FROM holdfast.lock l WHERE name = '1'),
                freed_locks => '{1,none}', freed_versions => '{1,1}',
                put_sequencers => NULL, gone_locks => '{1}', gone_numbers => '{1}',
                caps => ARRAY[(1, 1, '1', 1, NULL, NULL, NULL)::holdfast.uncovered],
                finished => NULL, hints => NULL, wake_others => false, vouches => false))""";

    @Test
    void g9AWriteReadsOnlyItsOwnRows() throws IOException {
        try (Sql session = migratedDatabase("writes_at_size")) {
            session.run(FILL, 1, 1);
            session.run("VACUUM ANALYZE");
            // In one transaction, so that no later ANALYZE can replace the plans.
            session.run("BEGIN");
            session.run("SET LOCAL enable_seqscan = off");
            assertThat(session.number(WRITE)).as("the lock named none").isOne();
            session.run(FILL, 2, 5_000);

            long before = rowsRead(session);
            assertThat(session.number(WRITE)).as("the lock named none").isOne();
            assertThat(rowsRead(session) - before).isBetween(1L, 30L);
        }
    }
}
