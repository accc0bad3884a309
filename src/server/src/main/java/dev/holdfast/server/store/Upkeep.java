package dev.holdfast.server.store;

import dev.holdfast.server.store.Database.Lane;
import java.util.List;

/** The timer's statements. Each does a bounded amount, and leaves rows that somebody has locked for later. */
public final class Upkeep {
    /** How many rows one statement looks at, or deletes. */
    public static final int CHUNK = 5_000;

    /**
     * One stretch of the walk through all locks.
     *
     * @param last the name to go on from; empty text at the end of the table
     * @param expired locks with a holder whose own expiry has passed
     */
    public record Stretch(String last, int removed, List<String> expired) {}

    /** No index leads to idle locks, as it would make every call's update a costly one. */
    private static final String WALK = """
            WITH stretch AS MATERIALIZED (
                SELECT name, version, id, expires_at,
                       id IS NULL AND pinned IS NOT TRUE AND used_at < idle.since
                           AND last_fence < extract(epoch FROM idle.since)::bigint * 1000000
                           AND coalesce(greatest(delayed_until, watched_until) < now(), true) AS is_idle
                FROM holdfast.lock, (SELECT now() - ? * interval '1 s' AS since) idle
                WHERE name > ? ORDER BY name LIMIT ?
            ), doomed AS MATERIALIZED (
                SELECT l.name FROM stretch s, LATERAL (
                    SELECT name FROM holdfast.lock
                    WHERE name = s.name AND version = s.version
                      AND NOT EXISTS (SELECT FROM holdfast.sequencer WHERE lock_name = s.name)
                    FOR UPDATE SKIP LOCKED) l
                WHERE s.is_idle
            ), floor AS MATERIALIZED (
                SELECT fence FROM holdfast.fence_floor WHERE EXISTS (SELECT FROM doomed) FOR UPDATE SKIP LOCKED
            ), removed AS (
                DELETE FROM holdfast.lock
                WHERE name = ANY (ARRAY(SELECT name FROM doomed)) AND EXISTS (SELECT FROM floor)
                RETURNING last_fence
            ), raised AS (
                UPDATE holdfast.fence_floor SET fence = greatest(fence, (SELECT max(last_fence) FROM removed))
                WHERE EXISTS (SELECT FROM removed)
            )
            SELECT count(*) AS seen, max(name) AS last, (SELECT count(*) FROM removed) AS removed,
                   coalesce(array_agg(name) FILTER (WHERE expires_at < now()), '{}') AS expired
            FROM stretch""";

    private static final String PRUNE_HISTORY = """
            WITH ends AS MATERIALIZED (SELECT min(id) AS first, max(id) AS last FROM holdfast.finished_hold)
            DELETE FROM holdfast.finished_hold
            WHERE (SELECT pg_try_advisory_xact_lock('holdfast.finished_hold'::regclass::int, 0))
              AND id >= (SELECT first FROM ends) AND id < (SELECT first + ? FROM ends)
              AND (id <= (SELECT last - ? FROM ends) OR ended_at < now() - ? * interval '1 day')""";

    private final Database database;

    public Upkeep(Database database) {
        this.database = database;
    }

    /** Locks that someone waits for or watches, and whose time has come. */
    public List<String> dueLocks() {
        return names(new Sql("SELECT name FROM holdfast.lock WHERE due_at <= now() ORDER BY due_at LIMIT ?", CHUNK));
    }

    /** Locks with an expired sequencer beside the holder on their row. */
    public List<String> locksWithExpiredSequencers() {
        return names(new Sql(
                "SELECT DISTINCT lock_name FROM holdfast.sequencer WHERE expires_at < now() AND wait_until IS NULL LIMIT ?",
                CHUNK));
    }

    /** Removes the idle locks among the next names, keeping their fences in the floor. */
    public Stretch walk(String after, long idleSeconds) {
        return database.query(
                        Lane.UPKEEP,
                        new Sql(WALK, idleSeconds, after, CHUNK),
                        row -> new Stretch(
                                row.getInt("seen") < CHUNK ? "" : row.getString("last"),
                                row.getInt("removed"),
                                List.of((String[]) row.getArray("expired").getArray())))
                .get(0);
    }

    /** Returns how many rows went. One node prunes at a time, which costs half as much as locking each row first. */
    public int pruneHistory(long keepRows, long keepDays) {
        return database.use(Lane.UPKEEP, connection -> {
            new Sql("SET LOCAL lock_timeout = '25ms'").update(connection);
            return new Sql(PRUNE_HISTORY, CHUNK, keepRows, keepDays).update(connection);
        });
    }

    /** Returns how many rows went. */
    public int pruneHints(long keepSeconds) {
        return database.update(Lane.UPKEEP, new Sql("""
                DELETE FROM holdfast.hint WHERE ctid = ANY (ARRAY(
                    SELECT ctid FROM holdfast.hint WHERE at < now() - ? * interval '1 s'
                    LIMIT ? FOR UPDATE SKIP LOCKED))""", keepSeconds, CHUNK));
    }

    /** A cap is listed for one more lease after it has passed, so that a slow client still hears of it. */
    public int pruneCaps() {
        return database.update(Lane.UPKEEP, new Sql("""
                DELETE FROM holdfast.uncovered WHERE ctid = ANY (ARRAY(
                    SELECT u.ctid FROM holdfast.uncovered u LEFT JOIN holdfast.lease l ON l.id = u.lease_id
                    WHERE l.id IS NULL OR u.expires_at + 2 * l.ttl_ms * interval '1 ms' < l.expires_at
                    LIMIT ? FOR UPDATE OF u SKIP LOCKED))""", CHUNK));
    }

    private List<String> names(Sql select) {
        return database.query(Lane.UPKEEP, select, row -> row.getString(1));
    }
}
