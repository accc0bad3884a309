package dev.holdfast.testkit;

import dev.holdfast.launcher.Database;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One database session, as a person at {@code psql} would have. Transactions are {@code run("BEGIN")} and so on. */
public final class Sql implements AutoCloseable {
    private final Connection connection;

    public Sql(Database database) {
        try {
            connection = database.connect();
        } catch (SQLException e) {
            throw unchecked(e);
        }
    }

    /** Runs a statement, and returns its rows by column name; none if it is not a query. */
    public List<Map<String, @Nullable Object>> run(String sql, Object... parameters) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            return statement.execute() ? rows(statement.getResultSet()) : List.of();
        } catch (SQLException e) {
            throw unchecked(e);
        }
    }

    /** The first column of each row, as text. */
    public List<String> column(String sql, Object... parameters) {
        return run(sql, parameters).stream()
                .map(row -> String.valueOf(row.values().iterator().next()))
                .toList();
    }

    public long number(String sql, Object... parameters) {
        return Long.parseLong(column(sql, parameters).get(0));
    }

    private static List<Map<String, @Nullable Object>> rows(ResultSet results) throws SQLException {
        List<Map<String, @Nullable Object>> rows = new ArrayList<>();
        while (results.next()) {
            Map<String, @Nullable Object> row = new LinkedHashMap<>();
            for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
                row.put(results.getMetaData().getColumnLabel(i), results.getObject(i));
            }
            rows.add(row);
        }
        return rows;
    }

    private static IllegalStateException unchecked(SQLException e) {
        return new IllegalStateException("SQLSTATE " + e.getSQLState() + ": " + e.getMessage(), e);
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw unchecked(e);
        }
    }
}
