package dev.holdfast.faults.measure;

import dev.holdfast.faults.cluster.Sql;
import dev.holdfast.launcher.Database;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/** The rows and sequences of the schema, as {@code pg_dump --data-only} takes them. The embedded PostgreSQL lacks it. */
record Dump(Map<String, String> tables, List<String> sequenceResets) {

    static Dump take(Database database) throws SQLException, IOException {
        try (Connection connection = database.connect()) {
            connection.setAutoCommit(false);
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            Map<String, String> tables = new HashMap<>();
            for (String table : Sql.run(
                    connection,
                    "SELECT format('holdfast.%I', tablename) FROM pg_tables WHERE schemaname = 'holdfast'")) {
                StringWriter rows = new StringWriter();
                copying(connection).copyOut("COPY " + table + " TO STDOUT", rows);
                tables.put(table, rows.toString());
            }
            return new Dump(tables, Sql.run(connection, """
                    SELECT format('SELECT setval(%L, %s)', 'holdfast.' || sequencename, coalesce(last_value, start_value))
                    FROM pg_sequences WHERE schemaname = 'holdfast'"""));
        }
    }

    void restore(Database database) throws SQLException, IOException {
        try (Connection connection = database.connect()) {
            connection.setAutoCommit(false);
            // Outlasts the nodes in any deadlock with them, and leaves foreign keys and triggers out of it.
            Sql.run(connection, "SET LOCAL deadlock_timeout = '1min'");
            Sql.run(connection, "SET LOCAL session_replication_role = replica");
            Sql.run(connection, "TRUNCATE " + String.join(", ", tables.keySet()));
            for (Map.Entry<String, String> table : tables.entrySet()) {
                copying(connection)
                        .copyIn("COPY " + table.getKey() + " FROM STDIN", new StringReader(table.getValue()));
            }
            sequenceResets.forEach(reset -> Sql.run(connection, reset));
            connection.commit();
        }
    }

    private static CopyManager copying(Connection connection) throws SQLException {
        return connection.unwrap(PGConnection.class).getCopyAPI();
    }
}
