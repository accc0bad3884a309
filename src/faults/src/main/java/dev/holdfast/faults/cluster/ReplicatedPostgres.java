package dev.holdfast.faults.cluster;

import static dev.holdfast.testkit.Patience.eventually;

import dev.holdfast.launcher.Database;
import dev.holdfast.launcher.EmbeddedPostgres;
import dev.holdfast.launcher.Ports;
import dev.holdfast.launcher.PrivateFiles;
import dev.holdfast.testkit.Sql;
import dev.holdfast.testkit.TcpProxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/** A primary and a synchronous standby on two fixed ports, which swap roles at each failover. */
public final class ReplicatedPostgres implements AutoCloseable {
    private static final String SYNCHRONOUS_STANDBY = "SELECT pid FROM pg_stat_replication WHERE sync_state = 'sync'";
    private static final String WAITING_COMMITS =
            " FROM pg_stat_activity WHERE wait_event = 'SyncRep' AND application_name LIKE 'holdfast%'";

    private final List<EmbeddedPostgres> servers;
    private final TcpProxy replication;
    private int primary;

    ReplicatedPostgres(Path directory) throws IOException {
        EmbeddedPostgres first = server(directory.resolve("postgres-1"));
        Path second = PrivateFiles.directory(directory.resolve("postgres-2"));
        Files.copy(directory.resolve("postgres-1/password"), second.resolve("password"));
        servers = List.of(first, server(second));
        replication = new TcpProxy(first.port());
    }

    private static EmbeddedPostgres server(Path directory) {
        return new EmbeddedPostgres(directory, Ports.free())
                .setting("synchronous_standby_names", "*")
                .setting("max_connections", "200")
                .setting("timezone", "Asia/Kathmandu")
                .setting("log_timezone", "UTC")
                // The rest shortens recovery, and the making of a new standby.
                .setting("wal_keep_size", "256MB")
                .setting("max_wal_size", "128MB")
                .setting("wal_retrieve_retry_interval", "100ms");
    }

    /** Starts both for the first time. */
    public void start() {
        primary().start();
        addStandby();
    }

    public EmbeddedPostgres primary() {
        return servers.get(primary);
    }

    private EmbeddedPostgres standby() {
        return servers.get(1 - primary);
    }

    List<Integer> ports() {
        return servers.stream().map(EmbeddedPostgres::port).toList();
    }

    /** Whichever server is the primary when a connection is made. */
    public Database database() {
        return database(ports());
    }

    /** The same, through ports that lead to the servers. */
    Database database(List<Integer> ports) {
        String hosts = ports.stream().map(port -> "127.0.0.1:" + port).collect(Collectors.joining(","));
        Database direct = primary().database();
        return new Database(
                "jdbc:postgresql://" + hosts + "/postgres?targetServerType=primary&hostRecheckSeconds=0",
                direct.user(),
                direct.password());
    }

    /** The standby's link to the primary. While it is silent, commits wait. */
    public TcpProxy replication() {
        return replication;
    }

    /** Runs a statement on the primary, and returns its first column. */
    public List<String> sql(String statement, Object... parameters) {
        try (Sql session = new Sql(primary().database())) {
            return session.column(statement, parameters);
        }
    }

    /** How many of the nodes' commits are waiting for the standby. */
    public int waitingCommits() {
        return sql("SELECT pid" + WAITING_COMMITS).size();
    }

    /** Makes those commits visible on the primary though the standby lacks them, and returns their number. */
    public int cancelWaitingCommits() {
        return sql("SELECT pg_cancel_backend(pid)" + WAITING_COMMITS).size();
    }

    /** An immediate stop, with no checkpoint. */
    public void stopPrimary() {
        EmbeddedPostgres server = primary();
        server.binaries().run("pg_ctl", "stop", "--mode=immediate", "--no-wait", "--pgdata=" + server.dataDirectory());
        server.onExit().join();
    }

    /** Returns once commits are possible again. */
    public void startPrimary() {
        primary().start();
        awaitStandby();
    }

    /**
     * Kills the primary, losing whatever the standby has not received, and promotes the standby. Returns once that has a
     * new standby, without which it does not commit.
     */
    public void failOver() {
        primary().kill();
        replication.refuse();
        primary = 1 - primary;
        if (!sql("SELECT pg_promote()").equals(List.of("true"))) {
            throw new IllegalStateException(
                    "The standby was not promoted; see " + primary().logFile());
        }
        addStandby();
    }

    private void addStandby() {
        Path data = standby().dataDirectory();
        BaseBackup.take(primary(), data);
        Database login = primary().database();
        try {
            Files.writeString(
                    data.resolve("postgresql.auto.conf"),
                    "primary_conninfo = 'host=127.0.0.1 port=%d user=%s password=%s'%n"
                            .formatted(replication.port(), login.user(), login.password()));
            Files.createFile(data.resolve("standby.signal"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        replication.retarget(primary().port());
        replication.heal();
        standby().start();
        awaitStandby();
    }

    private void awaitStandby() {
        eventually()
                .alias("a synchronous standby")
                .atMost(Duration.ofMinutes(2))
                .until(() -> !sql(SYNCHRONOUS_STANDBY).isEmpty());
    }

    @Override
    public void close() {
        servers.stream().filter(EmbeddedPostgres::isRunning).forEach(EmbeddedPostgres::kill);
        replication.close();
    }
}
