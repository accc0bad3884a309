package dev.holdfast.faults.traffic;

import dev.holdfast.faults.history.Attempt;
import dev.holdfast.faults.history.Family;
import dev.holdfast.faults.history.Journal;
import dev.holdfast.faults.history.Op;
import dev.holdfast.faults.history.Outcome;
import dev.holdfast.launcher.Database;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One thread's way to the resources that the locks guard: a counter for each lock, which is read, and written a while
 * later. Only the lock, and its fence, keep an update from being lost.
 */
final class GuardedCounters {
    private static final int TIMEOUT_MS = 5_000;
    private static final String NOT_HELD = "55000";

    private final Database database;
    private final Journal journal;
    private @Nullable Connection connection;

    GuardedCounters(Database database, Journal journal) {
        this.database = database;
        this.journal = journal;
    }

    static void create(Database database) throws SQLException {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE counter (lock text PRIMARY KEY, fence bigint, count bigint)");
            for (Family family : new Family[] {Family.PLAIN, Family.ASSERTED}) {
                for (String lock : family.locks()) {
                    statement.execute("INSERT INTO counter VALUES (" + statement.enquoteLiteral(lock) + ", 0, 0)");
                }
            }
        }
    }

    /** Adds one to the lock's counter, taking this long over it. A lock without a counter just takes the time. */
    void increment(String lock, long fence, long workMs, Function<Op, Attempt> attempts) throws InterruptedException {
        Family family = Family.of(lock);
        if (family != Family.PLAIN && family != Family.ASSERTED) {
            Thread.sleep(workMs);
            return;
        }
        Attempt attempt = attempts.apply(family == Family.PLAIN ? Op.FENCED_WRITE : Op.ASSERTED_WRITE);
        journal.begin(attempt);
        Outcome outcome = Outcome.UNKNOWN;
        try {
            long count = family == Family.PLAIN ? fenced(lock, fence, workMs) : asserted(lock, fence, workMs);
            attempt.value(count);
            outcome = count == 0 ? Outcome.ENDED : Outcome.OK;
        } catch (SQLException e) {
            attempt.detail(String.valueOf(e.getMessage()));
            // The driver reports an interrupt while it connects as an error of its own.
            outcome = Thread.currentThread().isInterrupted() ? Outcome.UNKNOWN : outcomeOf(e);
        } finally {
            journal.add(attempt.end(outcome));
            if (outcome != Outcome.OK) {
                disconnect();
            }
        }
    }

    /** The new count, or 0 if a higher fence has been seen. */
    private long fenced(String lock, long fence, long workMs) throws SQLException, InterruptedException {
        long next = number(
                "UPDATE counter SET fence = ? WHERE lock = ? AND fence <= ? RETURNING count + 1", fence, lock, fence);
        if (next == 0) {
            return 0;
        }
        Thread.sleep(workMs);
        return number("UPDATE counter SET count = ? WHERE lock = ? AND fence <= ? RETURNING count", next, lock, fence);
    }

    private long asserted(String lock, long fence, long workMs) throws SQLException, InterruptedException {
        connection().setAutoCommit(false);
        number("SELECT 1 FROM holdfast.assert_held(?, ?)", lock, fence);
        long next = number("SELECT count + 1 FROM counter WHERE lock = ?", lock);
        Thread.sleep(workMs);
        number("UPDATE counter SET count = ? WHERE lock = ? RETURNING count", next, lock);
        connection().commit();
        connection().setAutoCommit(true);
        return next;
    }

    private static Outcome outcomeOf(SQLException failure) {
        String state = String.valueOf(failure.getSQLState());
        // Connection, operator, resource and retryable failures, and a lock that was not to be had in time.
        if (state.matches("08.*|57.*|53.*|40.*|55P03")) {
            return Outcome.UNKNOWN;
        }
        return state.equals(NOT_HELD) ? Outcome.ENDED : Outcome.UNEXPECTED;
    }

    private long number(String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection().prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            try (ResultSet row = statement.executeQuery()) {
                return row.next() ? row.getLong(1) : 0;
            }
        }
    }

    private Connection connection() throws SQLException {
        if (connection == null) {
            connection = database.connect();
            connection.setNetworkTimeout(Runnable::run, TIMEOUT_MS);
        }
        return connection;
    }

    void disconnect() {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException alreadyBroken) {
            // Its transaction is over either way.
        } finally {
            connection = null;
        }
    }
}
