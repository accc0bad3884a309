package dev.holdfast.server.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Types;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A whole statement with its parameters. */
final class Sql {
    /** Reads the current row. */
    @FunctionalInterface
    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final String text;
    private final @Nullable Object[] parameters;

    Sql(String text, @Nullable Object... parameters) {
        this.text = text;
        this.parameters = parameters;
    }

    <T> List<T> query(Connection connection, RowReader<T> reader) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(text);
                ResultSet row = bind(statement).executeQuery()) {
            requireNoWarning(statement.getWarnings());
            List<T> rows = new ArrayList<>();
            while (row.next()) {
                rows.add(reader.read(row));
            }
            return rows;
        }
    }

    int update(Connection connection) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(text)) {
            int count = bind(statement).executeUpdate();
            requireNoWarning(statement.getWarnings());
            return count;
        }
    }

    private PreparedStatement bind(PreparedStatement statement) throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            Object value = parameters[i];
            // Left untyped, because the driver prepares a statement anew whenever a parameter's type changes.
            if (value == null || value instanceof Literal) {
                statement.setObject(i + 1, value == null ? null : ((Literal) value).text(), Types.OTHER);
            } else {
                statement.setObject(i + 1, value);
            }
        }
        return statement;
    }

    /** A parameter in PostgreSQL's text form, whose type the statement decides. */
    record Literal(String text) {}

    /**
     * A commit whose wait for the synchronous standby was cancelled succeeds with only a warning to show for it, though
     * the standby may lack it. Notices, whose state is 00000, do not count.
     */
    static void requireNoWarning(@Nullable SQLWarning first) throws SQLException {
        for (SQLWarning warning = first; warning != null; warning = warning.getNextWarning()) {
            if (!"00000".equals(warning.getSQLState())) {
                throw new SQLException(warning.getMessage(), warning.getSQLState());
            }
        }
    }

    static Instant instant(ResultSet row, String column) throws SQLException {
        return row.getObject(column, OffsetDateTime.class).toInstant();
    }

    static @Nullable Instant optionalInstant(ResultSet row, String column) throws SQLException {
        OffsetDateTime time = row.getObject(column, OffsetDateTime.class);
        return time == null ? null : time.toInstant();
    }

    static long micros(ResultSet row, String column) throws SQLException {
        return Timestamps.micros(instant(row, column));
    }
}
