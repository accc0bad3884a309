package dev.holdfast.examples;

import dev.holdfast.client.Hold;
import dev.holdfast.client.LockClient;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;

/**
 * Writes to the database that Holdfast runs on, with the lock check in the same transaction. It also needs {@code
 * HOLDFAST_DB_URL}, and a {@code HOLDFAST_DB_USER} and {@code HOLDFAST_DB_PASSWORD} that may call {@code assert_held}.
 */
public final class FencedTransaction {
    private static final String LOCK = "ledger/closing";
    private static final String NOT_HELD = "55000";

    private FencedTransaction() {}

    public static void main(String[] args) throws InterruptedException, SQLException {
        try (LockClient client = Setup.client();
                Connection db = DriverManager.getConnection(
                        Setup.setting("HOLDFAST_DB_URL"),
                        Setup.setting("HOLDFAST_DB_USER"),
                        Setup.setting("HOLDFAST_DB_PASSWORD"));
                Statement sql = db.createStatement()) {
            sql.execute("CREATE TEMPORARY TABLE ledger (entry text)");
            db.setAutoCommit(false);

            long pausedFence =
                    Objects.requireNonNull(Setup.acquireAndFreeze(client, LOCK).fence());
            try (Hold next = client.acquire(LOCK)) {
                write(db, "the next holder", next.fence());
            }
            write(db, "the paused holder", pausedFence);

            try (ResultSet rows = sql.executeQuery("SELECT entry FROM ledger")) {
                while (rows.next()) {
                    System.out.println("The ledger has an entry by " + rows.getString("entry"));
                }
            }
        }
    }

    private static void write(Connection db, String writer, long fence) throws SQLException {
        try (PreparedStatement check = db.prepareStatement("SELECT holdfast.assert_held(?, ?)");
                PreparedStatement insert = db.prepareStatement("INSERT INTO ledger VALUES (?)")) {
            check.setString(1, LOCK);
            check.setLong(2, fence);
            check.execute();
            // From here to the commit, however long that takes, nobody else is granted the lock.
            insert.setString(1, writer);
            insert.executeUpdate();
            db.commit();
        } catch (SQLException e) {
            db.rollback();
            if (!NOT_HELD.equals(e.getSQLState())) {
                throw e;
            }
            System.out.println("Refused " + writer);
        }
    }
}
