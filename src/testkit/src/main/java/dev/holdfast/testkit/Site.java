package dev.holdfast.testkit;

import dev.holdfast.launcher.Database;
import dev.holdfast.launcher.EmbeddedPostgres;
import dev.holdfast.launcher.LocalIssuer;
import dev.holdfast.launcher.Ports;
import dev.holdfast.launcher.PrivateFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * A database, an issuer of bearer tokens, and the nodes that use them, in a temporary directory. Closing it ends them
 * all and removes the directory; the nodes' logs are kept in {@code target/server-logs}.
 */
public final class Site implements AutoCloseable {
    private static final Duration BEARER_LIFE = Duration.ofDays(1);

    private final Path directory;
    private final Database database;
    private final @Nullable EmbeddedPostgres postgres;
    private final LocalIssuer issuer;
    private final List<Node> nodes = new CopyOnWriteArrayList<>();

    private Site(Path directory, Database database, @Nullable EmbeddedPostgres postgres) {
        this.directory = directory;
        this.database = database;
        this.postgres = postgres;
        issuer = new LocalIssuer(directory.resolve("issuer"));
    }

    /** With a durable embedded PostgreSQL of its own. */
    public static Site start() {
        Path directory = newDirectory();
        EmbeddedPostgres postgres = new EmbeddedPostgres(directory.resolve("postgres"), Ports.free()).start();
        return new Site(directory, postgres.database(), postgres);
    }

    /** On a database that somebody else runs. */
    public static Site on(String jdbcUrl, String user, String password) {
        return on(new Database(jdbcUrl, user, password));
    }

    public static Site on(Database database) {
        return new Site(newDirectory(), database, null);
    }

    private static Path newDirectory() {
        try {
            return Files.createTempDirectory("holdfast-site-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A node that has yet to be started. */
    public synchronized Node node(Server server) {
        Node node = new Node(this, server, directory.resolve(server + "-" + (nodes.size() + 1)));
        nodes.add(node);
        return node;
    }

    /** A bearer token with these roles; {@code holdfast-lock} if none are given. */
    public String bearer(String client, String... roles) {
        return bearer(client, BEARER_LIFE, roles);
    }

    public String bearer(String client, Duration life, String... roles) {
        return issuer.bearer(client, roles.length == 0 ? List.of("holdfast-lock") : List.of(roles), life);
    }

    public LocalIssuer issuer() {
        return issuer;
    }

    /** The settings that a server needs to use this site. */
    public Map<String, String> environment() {
        Map<String, String> environment = new HashMap<>(database.environment());
        environment.putAll(issuer.environment());
        return environment;
    }

    public Path directory() {
        return directory;
    }

    public Database database() {
        return database;
    }

    public String jdbcUrl() {
        return database.url();
    }

    public Connection connect() throws SQLException {
        return database.connect();
    }

    public EmbeddedPostgres postgres() {
        if (postgres == null) {
            throw new IllegalStateException("This site does not run its database");
        }
        return postgres;
    }

    /** SIGKILL, to the postmaster and its backends. */
    public void killDatabase() {
        postgres().kill();
    }

    public void startDatabase() {
        postgres().start();
    }

    @Override
    public void close() {
        nodes.forEach(Node::close);
        if (postgres != null) {
            postgres.close();
        }
        try {
            keepLogs();
            PrivateFiles.deleteTree(directory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void keepLogs() throws IOException {
        if (!Files.isDirectory(Path.of("target"))) {
            return;
        }
        Path kept = Files.createDirectories(Path.of("target", "server-logs"));
        for (Node node : nodes) {
            if (Files.exists(node.logFile())) {
                String name = "%s-%s-%d.log".formatted(directory.getFileName(), node.server(), node.port());
                Files.copy(node.logFile(), kept.resolve(name), StandardCopyOption.REPLACE_EXISTING);
            }
        }
    }
}
