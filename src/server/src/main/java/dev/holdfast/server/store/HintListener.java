package dev.holdfast.server.store;

import dev.holdfast.protocol.CycleStep;
import dev.holdfast.protocol.JsonObject;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/** Reads other nodes' hints on a connection of its own. A notification only makes it read them sooner. */
public final class HintListener implements AutoCloseable {
    private static final int POLL_MS = 250;
    /** With the server's own driver there are no notifications to be had. */
    private static final int DEAF_POLL_MS = 25;

    /** Exactly the hints that were committed since the last snapshot, in whatever order their ids were taken. */
    private static final String NEW_HINTS = """
            SELECT pg_current_snapshot()::text AS snapshot, h.*
            FROM (SELECT ?::pg_snapshot AS seen) last
            LEFT JOIN LATERAL (
                SELECT * FROM holdfast.hint
                WHERE xid >= pg_snapshot_xmax(seen) AND xid < pg_snapshot_xmax(pg_current_snapshot())
                UNION ALL
                SELECT * FROM holdfast.hint WHERE xid = ANY (ARRAY(SELECT pg_snapshot_xip(seen)))
            ) h ON h.node <> ?""";

    private final Connection connection;
    private final @Nullable PGConnection notifications;
    private final LongSupplier node;
    private @Nullable String snapshot;

    /** Starts from the present: hints that are committed later will be read. */
    public HintListener(Database database, LongSupplier node) {
        this.node = node;
        try {
            connection = database.openListener();
        } catch (SQLException e) {
            throw new StoreException(e);
        }
        try {
            notifications = connection.isWrapperFor(PGConnection.class) ? connection.unwrap(PGConnection.class) : null;
            if (notifications != null) {
                new Sql("LISTEN holdfast").update(connection);
            }
            read();
        } catch (SQLException e) {
            close();
            throw new StoreException(e);
        }
    }

    /** Waits until another node calls or it is time to poll, and returns the new hints. */
    public List<Hint> next() {
        try {
            await();
            return read();
        } catch (SQLException e) {
            throw new StoreException(e);
        }
    }

    private void await() throws SQLException {
        if (notifications == null) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(DEAF_POLL_MS));
            return;
        }
        String own = Long.toString(node.getAsLong());
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(POLL_MS);
        for (long left = POLL_MS; left > 0; left = TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime())) {
            for (PGNotification notification : notifications.getNotifications((int) left)) {
                if (!notification.getParameter().equals(own)) {
                    return;
                }
            }
        }
    }

    private List<Hint> read() throws SQLException {
        List<Hint> hints = new ArrayList<>();
        Sql select = new Sql(NEW_HINTS, snapshot == null ? null : new Sql.Literal(snapshot), node.getAsLong());
        snapshot = select.query(connection, row -> {
                    if (row.getString("kind") != null) {
                        hints.add(hint(row));
                    }
                    return row.getString("snapshot");
                })
                .get(0);
        return hints;
    }

    private static Hint hint(ResultSet row) throws SQLException {
        String cycle = row.getString("cycle");
        return new Hint(
                Hint.Kind.valueOf(row.getString("kind").toUpperCase(Locale.ROOT)),
                row.getString("lock_name"),
                row.getLong("sequencer_id"),
                row.getLong("number"),
                row.getLong("lease_id"),
                row.getString("claim_id"),
                row.getString("ending"),
                cycle == null ? List.of() : JsonObject.parse(cycle).objects("cycle", CycleStep::read));
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            // It is being dropped, most likely because it is broken already.
        }
    }
}
