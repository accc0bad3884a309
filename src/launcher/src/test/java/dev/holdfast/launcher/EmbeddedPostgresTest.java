package dev.holdfast.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedPostgresTest {
    @Test
    void isDurableAsksForItsPasswordAndSurvivesSigkill(@TempDir Path directory) throws SQLException {
        try (EmbeddedPostgres postgres = new EmbeddedPostgres(directory.resolve("a b"), Ports.free()).start()) {
            Database database = postgres.createDatabase("locks");
            assertThat(query(database, "SHOW fsync")).isEqualTo("on");
            assertThat(query(database, "SHOW synchronous_commit")).isEqualTo("on");
            assertThatThrownBy(new Database(database.url(), database.user(), "wrong")::connect)
                    .hasMessageContaining("password authentication failed");
            query(database, "CREATE TABLE kept AS SELECT 'still here' AS text");

            postgres.process().destroyForcibly();
            postgres.onExit().join();
            postgres.start();

            assertThat(query(database, "SELECT text FROM kept")).isEqualTo("still here");
        }
    }

    private static String query(Database database, String sql) throws SQLException {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            if (!statement.execute(sql)) {
                return "";
            }
            try (ResultSet rows = statement.getResultSet()) {
                rows.next();
                return rows.getString(1);
            }
        }
    }
}
