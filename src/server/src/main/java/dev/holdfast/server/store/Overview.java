package dev.holdfast.server.store;

import dev.holdfast.protocol.JsonValue;
import dev.holdfast.protocol.JsonWriter;
import dev.holdfast.server.store.Database.Lane;
import java.time.Instant;
import java.util.List;

/** What the console needs besides locks and history. */
public final class Overview {
    private static final String HOTTEST = """
            SELECT lock_name, waiters, holds, contended_holds,
                   (extract(epoch FROM total_wait) * 1000)::bigint AS total_wait_ms,
                   (extract(epoch FROM longest_wait) * 1000)::bigint AS longest_wait_ms,
                   (extract(epoch FROM total_held) * 1000)::bigint AS total_held_ms
            FROM holdfast.contention WHERE lock_name ^@ ANY (?::text[]) LIMIT ?""";

    /** A row of the view {@code holdfast.contention}. */
    public record HotLock(
            String name,
            long waiters,
            long holds,
            long contendedHolds,
            long totalWaitMs,
            long longestWaitMs,
            long totalHeldMs)
            implements JsonValue {
        @Override
        public void writeFields(JsonWriter out) {
            out.put("name", name)
                    .put("waiters", waiters)
                    .put("holds", holds)
                    .put("contendedHolds", contendedHolds)
                    .put("totalWaitMs", totalWaitMs)
                    .put("longestWaitMs", longestWaitMs)
                    .put("totalHeldMs", totalHeldMs);
        }
    }

    private final Database database;

    public Overview(Database database) {
        this.database = database;
    }

    /** The locks with one of these prefixes that were waited for most. */
    public List<HotLock> hottest(List<String> prefixes, int limit) {
        return database.query(
                Lane.QUERIES,
                new Sql(HOTTEST, Rows.arrayOf(prefixes), limit),
                row -> new HotLock(
                        row.getString("lock_name"),
                        row.getLong("waiters"),
                        row.getLong("holds"),
                        row.getLong("contended_holds"),
                        row.getLong("total_wait_ms"),
                        row.getLong("longest_wait_ms"),
                        row.getLong("total_held_ms")));
    }

    /** The time by the clock that decides expiry. */
    public Instant now() {
        return database.query(Lane.QUERIES, new Sql("SELECT clock_timestamp() AS now"), row -> Sql.instant(row, "now"))
                .get(0);
    }
}
