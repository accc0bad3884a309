package dev.holdfast.acceptance.ops;

import static org.assertj.core.api.Assertions.tuple;

import dev.holdfast.acceptance.ServiceTest;
import dev.holdfast.acceptance.rest.Caller;
import dev.holdfast.launcher.Database;
import dev.holdfast.testkit.Project;
import dev.holdfast.testkit.Sql;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import org.assertj.core.groups.Tuple;
import org.flywaydb.core.Flyway;

/** Each test has a fresh lock name, a few callers, and database sessions in the roles of {@code db/roles.sql}. */
abstract class OpsTest extends ServiceTest {
    static final Path DB = Project.root().resolve("db");
    static final String READER = "holdfast_reader";
    static final String OPERATOR = "holdfast_operator";
    static final String APPLICATION = "holdfast_application";

    final String lock = uniqueName();
    final Caller alice = new Caller("alice", as("alice"));
    final Caller bob = new Caller("bob", as("bob"));
    final Caller carol = new Caller("carol", as("carol"));
    final Caller admin = new Caller("admin", admin());

    /** Logs in as a new user who has only this role. One at a time, as concurrent grants on one object collide. */
    static synchronized Sql sessionAs(String role) {
        String user = "user_" + UUID.randomUUID().toString().replace("-", "");
        try (Sql owner = ownerSession()) {
            owner.run(read(DB.resolve("roles.sql")));
            owner.run("CREATE ROLE %s LOGIN PASSWORD 'password' IN ROLE %s".formatted(user, role));
        }
        return new Sql(new Database(jdbcUrl(), user, "password"));
    }

    static Sql ownerSession() {
        return new Sql(service().database());
    }

    static List<Tuple> rows(Sql session, String query, Object... parameters) {
        return session.run(query, parameters).stream()
                .map(row -> tuple(row.values().toArray()))
                .toList();
    }

    static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A session on a new database that no node uses, migrated as a DBA would. */
    static Sql migratedDatabase(String name) throws IOException {
        try (Sql owner = ownerSession()) {
            owner.run("CREATE DATABASE " + name);
        }
        Database shared = service().database();
        Database database =
                new Database(shared.url().replace("/postgres", "/" + name), shared.user(), shared.password());
        Properties settings = new Properties();
        settings.load(new StringReader(
                read(DB.resolve("flyway.conf")).replace("filesystem:", "filesystem:" + Project.root() + "/")));
        Flyway.configure()
                .configuration(settings)
                .dataSource(database.url(), database.user(), database.password())
                .load()
                .migrate();
        return new Sql(database);
    }

    /** How many rows of Holdfast's tables the session's transaction has read so far. */
    static long rowsRead(Sql session) {
        return session.number("""
                SELECT sum(seq_tup_read + coalesce(idx_tup_fetch, 0)) FROM pg_stat_xact_user_tables
                WHERE schemaname = 'holdfast'""");
    }
}
