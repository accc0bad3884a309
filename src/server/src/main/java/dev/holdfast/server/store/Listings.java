package dev.holdfast.server.store;

import dev.holdfast.protocol.HistoryPage;
import dev.holdfast.protocol.LockPage;
import dev.holdfast.protocol.Mode;
import dev.holdfast.server.store.Database.Lane;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Pages of locks and of history. A page looks at a bounded number of rows, so a filtered one may come short. */
public final class Listings {
    private static final int MAX_SCANNED = 50_000;

    /** Besides the matches, it returns the last row that it looked at, to go on from. */
    private static final String LOCKS = """
            SELECT name, policy, permits, matches, scanned,
                   (SELECT count(*) FROM holdfast.live_sequencer WHERE lock_name = name AND fence IS NOT NULL) AS holders,
                   (SELECT count(*) FROM holdfast.live_sequencer WHERE lock_name = name AND fence IS NULL) AS queue
            FROM (
                SELECT * FROM (
                    SELECT name, policy, permits, row_number() OVER (ORDER BY name) AS scanned,
                           creator IS NOT NULL AND (wanted.locked IS NULL OR wanted.locked = (
                               (id IS NOT NULL OR name IN (SELECT lock_name FROM holdfast.sequencer WHERE fence IS NOT NULL))
                               AND EXISTS (SELECT FROM holdfast.live_sequencer
                                           WHERE lock_name = name AND fence IS NOT NULL OFFSET 0))) AS matches
                    FROM holdfast.lock, (SELECT ?::boolean AS locked) wanted
                    WHERE name > ? AND name >= ? AND name < ?
                    ORDER BY name LIMIT ?) stretch
                WHERE matches OR scanned = ? LIMIT ?) page""";

    private static final String HISTORY_OF_ONE =
            "SELECT * FROM holdfast.finished_hold WHERE lock_name = ? AND id < ? ORDER BY id DESC LIMIT ?";

    private static final String HISTORY_OF_ALL = """
            SELECT * FROM (
                SELECT *, lock_name ^@ ANY (?::text[]) AS matches, row_number() OVER (ORDER BY id DESC) AS scanned
                FROM holdfast.finished_hold WHERE id < ? ORDER BY id DESC LIMIT ?) stretch
            WHERE matches OR scanned = ? LIMIT ?""";

    private record Found<T>(T item, boolean matches, boolean isLastScanned) {}

    private record Finished(long id, HistoryPage.FinishedHold hold) {}

    private final Database database;

    public Listings(Database database) {
        this.database = database;
    }

    /**
     * A page of locks.
     *
     * @param prefixes in byte order, and none a prefix of another
     */
    public LockPage locks(List<String> prefixes, @Nullable Boolean locked, String after, int limit) {
        List<LockPage.Summary> page = new ArrayList<>();
        Sql.Literal state = locked == null ? null : new Sql.Literal(locked.toString());
        for (String prefix : prefixes) {
            int wanted = limit + 1 - page.size();
            Sql select = new Sql(LOCKS, state, after, prefix, endOf(prefix), MAX_SCANNED, MAX_SCANNED, wanted);
            LockPage.Summary next =
                    fill(page, database.query(Lane.QUERIES, select, row -> found(summary(row), row)), limit);
            if (next != null) {
                return new LockPage(page, next.name());
            }
        }
        return new LockPage(page, null);
    }

    /** Sorts after every name with this prefix, as no name is that long. */
    private static String endOf(String prefix) {
        return prefix + Character.toString(Character.MAX_CODE_POINT).repeat(129);
    }

    private static LockPage.Summary summary(ResultSet row) throws SQLException {
        return new LockPage.Summary(
                row.getString("name"),
                String.valueOf(row.getString("policy")),
                row.getLong("permits"),
                row.getLong("holders"),
                row.getLong("queue"));
    }

    public HistoryPage history(String lock, long before, int limit) {
        Sql select = new Sql(HISTORY_OF_ONE, lock, before, limit + 1);
        return historyPage(select, row -> new Found<>(finished(row), true, false), limit);
    }

    public HistoryPage history(List<String> prefixes, long before, int limit) {
        Sql select = new Sql(HISTORY_OF_ALL, Rows.arrayOf(prefixes), before, MAX_SCANNED, MAX_SCANNED, limit + 1);
        return historyPage(select, row -> found(finished(row), row), limit);
    }

    private HistoryPage historyPage(Sql select, Sql.RowReader<Found<Finished>> reader, int limit) {
        List<Finished> page = new ArrayList<>();
        Finished next = fill(page, database.query(Lane.QUERIES, select, reader), limit);
        return new HistoryPage(page.stream().map(Finished::hold).toList(), next == null ? null : next.id);
    }

    /** Adds the matches to the page, and returns the item to go on from if the page ends here. */
    private static <T> @Nullable T fill(List<T> page, List<Found<T>> rows, int limit) {
        for (Found<T> row : rows) {
            if (page.size() == limit) {
                return page.get(limit - 1);
            }
            if (row.matches) {
                page.add(row.item);
            }
            if (row.isLastScanned) {
                return row.item;
            }
        }
        return null;
    }

    private static <T> Found<T> found(T item, ResultSet row) throws SQLException {
        return new Found<>(item, row.getBoolean("matches"), row.getLong("scanned") == MAX_SCANNED);
    }

    private static Finished finished(ResultSet row) throws SQLException {
        return new Finished(
                row.getLong("id"),
                new HistoryPage.FinishedHold(
                        row.getString("lock_name"),
                        row.getLong("number"),
                        row.getLong("fence"),
                        row.getBoolean("shared") ? Mode.SHARED : Mode.EXCLUSIVE,
                        row.getString("client_id"),
                        row.getString("owner"),
                        row.getString("note"),
                        Sql.instant(row, "joined_at"),
                        Sql.instant(row, "granted_at"),
                        Sql.instant(row, "ended_at"),
                        row.getString("ending"),
                        row.getString("evicted_by")));
    }
}
