package dev.holdfast.server.store;

import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A database call failed. */
public final class StoreException extends RuntimeException {
    public static final String FOR_CALLERS = "The database is unavailable; the call may or may not have happened";

    private static final long serialVersionUID = 1L;

    /** A lock time-out, a deadlock and a serialization failure. */
    private static final Set<String> CONTENTION = Set.of("55P03", "40P01", "40001");
    /** The classes of bad data and of broken constraints. */
    private static final Set<String> REJECTION = Set.of("22", "23");

    private final String sqlState;

    StoreException(String message) {
        super(message);
        this.sqlState = "";
    }

    StoreException(Exception cause) {
        super(describe(cause), cause);
        SQLException sql = sqlCause(cause);
        this.sqlState = sql == null || sql.getSQLState() == null ? "" : sql.getSQLState();
    }

    /** Whether it met somebody's lock. Nothing was committed, and it may work later. */
    public boolean isContention() {
        return CONTENTION.contains(sqlState);
    }

    /** Whether the database refused the data. Nothing was committed. */
    public boolean isRejection() {
        return REJECTION.stream().anyMatch(sqlState::startsWith);
    }

    /** Whether the database turned away the user, the password or the name of the database. */
    public boolean isMisconfiguration() {
        return sqlState.startsWith("28") || sqlState.equals("3D000");
    }

    /** Only the first line, because the rest may quote the data. */
    private static String describe(Exception cause) {
        SQLException sql = sqlCause(cause);
        return String.valueOf((sql == null ? cause : sql).getMessage())
                .lines()
                .findFirst()
                .orElse("");
    }

    private static @Nullable SQLException sqlCause(Throwable failure) {
        SQLException innermost = null;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            innermost = cause instanceof SQLException sql ? sql : innermost;
        }
        return innermost;
    }
}
