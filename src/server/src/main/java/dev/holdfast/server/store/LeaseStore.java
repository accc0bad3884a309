package dev.holdfast.server.store;

import dev.holdfast.core.Lease;
import dev.holdfast.server.config.Ids;
import dev.holdfast.server.store.Database.Lane;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Shared leases. Each change is one statement that commits by itself, so a frozen node holds no lease's row. */
public final class LeaseStore {
    /** A lease's row. */
    public record Stored(Lease lease, long ttlMs) {}

    /** A sequencer that its lease does not extend. */
    public record Cap(String lock, long number, @Nullable String claimId, boolean evicted, long expiresAt) {}

    /** A lease that has just been made or renewed. */
    public record Renewed(Lease lease, Reading reading, List<Cap> caps) {}

    /**
     * How a renewal or deletion went.
     *
     * @param outcome {@code done}, {@code ended}, {@code wrong-client}, or {@code blocked} if the row is locked
     */
    public record Change(String outcome, @Nullable Renewed done) {}

    private final Database database;

    public LeaseStore(Database database) {
        this.database = database;
    }

    /** Empty if the client has as many leases as it may. */
    public Optional<Renewed> create(String clientId, long ttlMs, int most) {
        long id = Ids.next();
        long sentNanos = System.nanoTime();
        Sql insert = new Sql("""
                INSERT INTO holdfast.lease (id, client_id, ttl_ms, expires_at)
                SELECT ?, ?, ?, clock_timestamp() + ? * interval '1 ms' FROM holdfast.commit_durably()
                WHERE (SELECT count(*) FROM holdfast.lease
                       WHERE client_id = ? AND ending IS NULL AND expires_at > now()) < ?
                RETURNING expires_at, clock_timestamp() AS clock""", id, clientId, ttlMs, ttlMs, clientId, most);
        return database
                .query(
                        Lane.LEASES,
                        insert,
                        row -> new Renewed(
                                new Lease(id, clientId, Sql.micros(row, "expires_at"), Lease.State.LIVE),
                                database.clock().read(Sql.micros(row, "clock"), sentNanos),
                                List.of()))
                .stream()
                .findFirst();
    }

    public Change change(long id, String clientId, boolean deleting) {
        long sentNanos = System.nanoTime();
        List<Cap> caps = new ArrayList<>();
        Sql change = new Sql("SELECT * FROM holdfast.change_lease(?, ?, ?)", id, clientId, deleting);
        return database.query(Lane.LEASES, change, row -> {
                    String outcome = row.getString("outcome");
                    if (!outcome.equals("done")) {
                        return new Change(outcome, null);
                    }
                    if (row.getString("lock_name") != null) {
                        caps.add(cap(row));
                    }
                    Lease.State state = deleting ? Lease.State.DELETED : Lease.State.LIVE;
                    Lease lease = new Lease(id, clientId, Sql.micros(row, "lease_expires_at"), state);
                    return new Change(
                            outcome, new Renewed(lease, new Reading(Sql.micros(row, "clock"), sentNanos), caps));
                })
                .get(0);
    }

    /** The lease's sequencers that were evicted, or that have reached their cap. */
    public List<Cap> losses(long id) {
        Sql select = new Sql(
                "SELECT * FROM holdfast.uncovered WHERE lease_id = ? AND (evicted OR expires_at <= clock_timestamp())",
                id);
        return database.query(Lane.QUERIES, select, LeaseStore::cap);
    }

    private static Cap cap(ResultSet row) throws SQLException {
        return new Cap(
                row.getString("lock_name"),
                row.getLong("number"),
                row.getString("claim_id"),
                row.getBoolean("evicted"),
                Sql.micros(row, "expires_at"));
    }

    /** Reads leases, first marking those that have expired. One that is gone has ended. */
    public List<Stored> read(Collection<Long> ids) {
        return database.use(Lane.UPKEEP, connection -> read(connection, ids));
    }

    /** The same for one lease, in a single round trip, for a thread that others are waiting for. */
    public Optional<Lease> read(long id) {
        return database.use(Lane.LEASES, connection -> read(connection, List.of(id))).stream()
                .map(Stored::lease)
                .findFirst();
    }

    private static List<Stored> read(Connection connection, Collection<Long> ids) throws SQLException {
        return new Sql("SELECT * FROM holdfast.decide_leases(?)", Rows.arrayOf(ids)).query(connection, row -> {
            String ending = row.getString("ending");
            Lease.State state = ending == null
                    ? Lease.State.LIVE
                    : ending.equals("deleted") ? Lease.State.DELETED : Lease.State.EXPIRED;
            return new Stored(
                    new Lease(row.getLong("id"), row.getString("client_id"), Sql.micros(row, "expires_at"), state),
                    row.getLong("ttl_ms"));
        });
    }

    /** Each of these leases, as live at {@code now} or ended; without those that an uncommitted renewal may save. */
    static Map<Long, Lease> decide(Connection connection, Collection<Long> ids, long now) throws SQLException {
        Map<Long, Lease> decided = new HashMap<>();
        if (!ids.isEmpty()) {
            ids.forEach(id -> decided.put(id, new Lease(id, "", now, Lease.State.EXPIRED)));
            read(connection, ids).forEach(stored -> decided.put(stored.lease.id(), stored.lease));
            decided.values().removeIf(lease -> lease.live() && lease.expiresAt() <= now);
        }
        return decided;
    }

    /** Names the locks on which the lease has a sequencer. */
    public List<String> locksOf(long id) {
        Sql select = new Sql("""
                SELECT name FROM holdfast.lock WHERE lease_id = ? AND id IS NOT NULL
                UNION SELECT lock_name FROM holdfast.sequencer WHERE lease_id = ?""", id, id);
        return database.query(Lane.QUERIES, select, row -> row.getString(1));
    }

    /** Leases that ran out, or were deleted, long enough ago that no grant to them can still be on its way. */
    public List<Long> overdue(int limit) {
        Sql select = new Sql(
                "SELECT id FROM holdfast.lease WHERE expires_at < now() - interval '1 s' ORDER BY random() LIMIT ?",
                limit);
        return database.query(Lane.UPKEEP, select, row -> row.getLong(1));
    }

    /** Removes ended leases that no sequencer rides on any more. */
    public void remove(Collection<Long> ids) {
        database.update(Lane.UPKEEP, new Sql("""
                DELETE FROM holdfast.lease WHERE id IN (
                    SELECT id FROM holdfast.lease WHERE id = ANY (?::bigint[]) AND ending IS NOT NULL
                    FOR UPDATE SKIP LOCKED)""", Rows.arrayOf(ids)));
    }
}
