package dev.holdfast.acceptance.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.testkit.Sql;
import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The views' work does not grow with idle locks or with history. It is counted in rows read, in a database that no node
 * uses and that is migrated as a DBA would.
 */
@Tag("once")
class ViewsAtSizeIT extends OpsTest {
    private static final String NAME = "views_at_size";

    private static Sql session;

    @BeforeAll
    static void fill() throws IOException {
        session = migratedDatabase(NAME);
        session.run("""
                INSERT INTO holdfast.lock (name, version, used_at, creator, next_number, last_fence, last_client_id)
                SELECT 'lock-' || i, i, now(), 'alice', 1, 0, '' FROM generate_series(1, 30000) i;
                INSERT INTO holdfast.sequencer (lock_name, number, id, joined_at, client_id, expires_at)
                SELECT 'lock-' || i % 10 + 1, i, i, now(), 'bob', now() + '1 h' FROM generate_series(1, 50) i;
                INSERT INTO holdfast.finished_hold
                    (lock_name, number, fence, client_id, joined_at, granted_at, ended_at, ending)
                SELECT CASE WHEN i < 40000 AND i % 3 = 0 THEN 'once-hot' ELSE 'lock-' || i % 1000 END,
                       i, i, 'alice', now(), now(), now(), 'released'
                FROM generate_series(1, 60000) i;
                ANALYZE;
                SET max_parallel_workers_per_gather = 0""");
    }

    @AfterAll
    static void drop() {
        session.close();
        try (Sql owner = ownerSession()) {
            owner.run("DROP DATABASE " + NAME + " WITH (FORCE)");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            waiters                                       | 100
            blocking                                      | 1000
            blocking WHERE lock_name = 'lock-7'           | 200
            history LIMIT 100                             | 200
            history WHERE id < 500 LIMIT 100              | 600
            history WHERE lock_name = 'lock-7'            | 200
            history WHERE lock_name = 'once-hot' LIMIT 20 | 200
            contention LIMIT 100                          | 10200
            contention WHERE lock_name = 'lock-7'         | 10200
            """)
    void aQueryReadsFewRows(String from, long mostRows) {
        session.run("BEGIN");
        try {
            long before = rowsRead(session);
            assertThat(session.run("SELECT * FROM holdfast." + from)).isNotEmpty();
            assertThat(rowsRead(session) - before).isBetween(1L, mostRows);
        } finally {
            session.run("ROLLBACK");
        }
    }
}
