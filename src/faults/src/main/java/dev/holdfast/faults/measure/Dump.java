package dev.holdfast.faults.measure;

import dev.holdfast.launcher.Database;
import dev.holdfast.testkit.Sql;
import java.nio.file.Path;
import java.util.List;

/**
 * The rows and sequences of the schema, as {@code pg_dump --data-only} takes them. The embedded PostgreSQL lacks that
 * program.
 */
record Dump(Path directory, List<String> tables, List<String> sequenceResets) {
    private static final String TABLES =
            "SELECT format('holdfast.%I', tablename) FROM pg_tables WHERE schemaname = 'holdfast'";
    private static final String SEQUENCE_RESETS = """
            SELECT format('SELECT setval(%L, %s)', 'holdfast.' || sequencename, coalesce(last_value, start_value))
            FROM pg_sequences WHERE schemaname = 'holdfast'""";

    /** The database server writes the files, so it must be on this machine. */
    static Dump take(Database database, Path directory) {
        try (Sql session = new Sql(database)) {
            session.run("BEGIN ISOLATION LEVEL REPEATABLE READ");
            Dump dump = new Dump(directory, session.column(TABLES), session.column(SEQUENCE_RESETS));
            dump.copy(session, "TO");
            return dump;
        }
    }

    void restore(Database database) {
        try (Sql session = new Sql(database)) {
            session.run("BEGIN");
            // Outlasts the nodes in any deadlock with them, and leaves foreign keys and triggers out of it.
            session.run("SET LOCAL deadlock_timeout = '1min'");
            session.run("SET LOCAL session_replication_role = replica");
            session.run("TRUNCATE " + String.join(", ", tables));
            copy(session, "FROM");
            sequenceResets.forEach(session::run);
            session.run("COMMIT");
        }
    }

    private void copy(Sql session, String direction) {
        for (String table : tables) {
            String file = directory.resolve(table).toString().replace("'", "''");
            session.run("COPY " + table + " " + direction + " '" + file + "'");
        }
    }
}
