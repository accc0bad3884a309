package dev.holdfast.bench.probes;

import dev.holdfast.bench.compare.Entry;
import dev.holdfast.bench.report.Progress;
import dev.holdfast.bench.systems.OwnHoldfast;
import dev.holdfast.workloads.Figures;
import dev.holdfast.workloads.Workload;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** The tables of a server that the benchmark started, filled by SQL to sizes that calls would take too long to reach. */
final class Tables implements AutoCloseable {
    /** Seeded locks are those that the workloads pick from. */
    static final String STEM = Workload.existing(Entry.PREFIX);

    private final Connection connection;

    Tables(OwnHoldfast holdfast) throws SQLException {
        connection = holdfast.database().connect();
    }

    /** Runs a statement, and reads all its rows. */
    void run(String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(sql, parameters)) {
            statement.execute();
        }
    }

    long number(String sql) throws SQLException {
        try (PreparedStatement statement = prepare(sql);
                ResultSet row = statement.executeQuery()) {
            row.next();
            return row.getLong(1);
        }
    }

    private PreparedStatement prepare(String sql, Object... parameters) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }

    void empty() throws SQLException {
        run("TRUNCATE holdfast.lock, holdfast.sequencer, holdfast.uncovered, holdfast.finished_hold");
    }

    /** Adds those of the first so many locks that are missing, as one use each would have left them. */
    void seedLocks(int count) throws SQLException {
        Progress.tell("Seeding " + Figures.count(count) + " locks");
        run("""
                INSERT INTO holdfast.lock
                    (name, version, used_at, creator, policy, permits, next_number, last_fence, last_client_id)
                SELECT ? || i, 1 + (random() * 1e18)::bigint, now(), 'bench', 'fifo', 1, 2,
                       (extract(epoch FROM now()) * 1e6)::bigint, 'bench'
                FROM generate_series(0, ? - 1) i
                ON CONFLICT DO NOTHING""", STEM, count);
        run("VACUUM ANALYZE holdfast.lock");
        run("CHECKPOINT");
    }

    /** Holds of the last day. Every tenth is of the first lock, and the rest are spread over all. */
    void seedHistory(int rows, int locks) throws SQLException {
        Progress.tell("Seeding " + Figures.count(rows) + " rows of history");
        run("""
                INSERT INTO holdfast.finished_hold
                    (lock_name, number, fence, client_id, joined_at, granted_at, ended_at, ending)
                SELECT stem || CASE WHEN i % 10 = 0 THEN 0 ELSE (i - 1) * locks / total END, i, i, 'bench',
                       at - interval '1 ms' * (5 + i % 7), at - interval '5 ms', at, 'released'
                FROM (SELECT ?::text, ?::bigint, ?::bigint) given(stem, locks, total),
                     generate_series(1, total) i,
                     LATERAL (SELECT now() - interval '1 day' * (1 - i::float8 / total)) t(at)""", STEM, locks, rows);
        run("VACUUM ANALYZE holdfast.finished_hold");
        run("CHECKPOINT");
    }

    /** With indexes. */
    long bytes() throws SQLException {
        return number("""
                SELECT sum(pg_total_relation_size(oid)) FROM pg_class
                WHERE relnamespace = 'holdfast'::regnamespace AND relkind = 'r'""");
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
