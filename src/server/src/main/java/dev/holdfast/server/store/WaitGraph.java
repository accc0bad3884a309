package dev.holdfast.server.store;

import dev.holdfast.core.Deadlocks;
import dev.holdfast.server.store.Database.Lane;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads the lines that could be part of a deadlock, in one snapshot. */
public final class WaitGraph {
    /** It returns nothing unless an owner that is waiting also has a hold or a place, without which there is no cycle. */
    private static final Sql LINES = new Sql("""
            WITH lines AS MATERIALIZED (
                SELECT s.*, l.policy, l.permits
                FROM (SELECT DISTINCT lock_name FROM holdfast.sequencer WHERE detect_deadlock AND fence IS NULL) wanted,
                     LATERAL (SELECT policy, permits FROM holdfast.lock WHERE name = wanted.lock_name OFFSET 0) l,
                     LATERAL (SELECT * FROM holdfast.live_sequencer WHERE lock_name = wanted.lock_name OFFSET 0) s)
            SELECT lock_name, policy, permits, id, number, joined_at, client_id, owner, shared, state, detect_deadlock,
                   (cached AND NOT in_use) OR evicted_by IS NOT NULL AS may_yield
            FROM lines
            WHERE EXISTS (SELECT client_id, owner FROM lines WHERE state = 'waiting' AND detect_deadlock
                          INTERSECT SELECT client_id, owner FROM lines WHERE state <> 'waiting')
            ORDER BY lock_name, number""");

    private final Database database;

    public WaitGraph(Database database) {
        this.database = database;
    }

    public List<Deadlocks.Snapshot> read() {
        Map<String, Deadlocks.Snapshot> locks = new LinkedHashMap<>();
        database.query(Lane.UPKEEP, LINES, row -> {
            String name = row.getString("lock_name");
            Deadlocks.Snapshot lock = locks.get(name);
            if (lock == null) {
                lock = new Deadlocks.Snapshot(name, row.getString("policy"), row.getInt("permits"), new ArrayList<>());
                locks.put(name, lock);
            }
            String state = row.getString("state");
            return lock.entries()
                    .add(new Deadlocks.Entry(
                            row.getLong("id"),
                            row.getLong("number"),
                            Sql.micros(row, "joined_at"),
                            row.getString("client_id"),
                            row.getString("owner"),
                            row.getBoolean("shared"),
                            state.equals("held"),
                            state.equals("waiting"),
                            row.getBoolean("detect_deadlock"),
                            row.getBoolean("may_yield")));
        });
        return List.copyOf(locks.values());
    }
}
