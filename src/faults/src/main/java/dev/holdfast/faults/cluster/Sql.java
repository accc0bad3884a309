package dev.holdfast.faults.cluster;

import dev.holdfast.launcher.Database;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** One-off statements. Each gives the first column of its rows as text, and throws unchecked. */
public final class Sql {
    private Sql() {}

    public static List<String> run(Database database, String sql, Object... parameters) {
        try (Connection connection = database.connect()) {
            return run(connection, sql, parameters);
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot reach " + database, e);
        }
    }

    public static List<String> run(Connection connection, String sql, Object... parameters) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            List<String> column = new ArrayList<>();
            if (statement.execute()) {
                try (ResultSet rows = statement.getResultSet()) {
                    while (rows.next()) {
                        column.add(rows.getString(1));
                    }
                }
            }
            return column;
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot run " + sql, e);
        }
    }
}
