package dev.holdfast.faults.nodes;

import static dev.holdfast.testkit.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.faults.measure.HandOver;
import dev.holdfast.launcher.Child;
import dev.holdfast.launcher.Database;
import dev.holdfast.launcher.Ports;
import dev.holdfast.testkit.Node;
import dev.holdfast.testkit.Site;
import dev.holdfast.testkit.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** In transaction mode, LISTEN and anything else that a session keeps fail without a word. */
@Tag("cluster")
@Order(2)
class PgBouncerIT {
    @Test
    void nodesBehindPgBouncerStartAndHandOverByTheFallbackPoll() throws IOException {
        try (Site site = Site.start()) {
            int port = Ports.free();
            Database direct = site.database();
            Database pooled = new Database(
                    "jdbc:postgresql://127.0.0.1:" + port + "/postgres?prepareThreshold=0",
                    direct.user(),
                    direct.password());
            Child pgBouncer = startPgBouncer(site, port);
            try {
                eventually().ignoreExceptions().untilAsserted(() -> new Sql(pooled).close());
                List<Node> nodes = SharedCluster.SERVERS.stream()
                        .map(server ->
                                site.node(server).env(pooled.environment()).launch())
                        .toList();
                nodes.forEach(Node::awaitReady);

                HandOver handOver =
                        new HandOver(nodes.get(0).rest("alice"), nodes.get(1).rest("bob"));
                List<Duration> times = Stream.generate(handOver::once).limit(10).toList();
                System.out.println("Hand-overs behind PgBouncer: " + times);
                assertThat(times).as("not only at the end of the 30 s wait").allMatch(time -> time.toSeconds() < 15);
            } finally {
                pgBouncer.kill();
            }
        }
    }

    private static Child startPgBouncer(Site site, int port) throws IOException {
        Path directory = site.directory();
        Database database = site.database();
        Path users = Files.writeString(
                directory.resolve("users.txt"), "\"%s\" \"%s\"%n".formatted(database.user(), database.password()));
        Path settings = Files.writeString(directory.resolve("pgbouncer.ini"), """
                [databases]
                postgres = host=127.0.0.1 port=%d
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = scram-sha-256
                auth_file = %s
                pool_mode = transaction
                ; So that one client's transactions really do land on different sessions.
                server_round_robin = 1
                ignore_startup_parameters = extra_float_digits
                """.formatted(
                        site.postgres().port(), port, users));
        List<String> command = new ArrayList<>();
        if (System.getProperty("user.name").equals("root")) {
            // It refuses to run as root, as PostgreSQL does.
            command.addAll(List.of("unshare", "--user"));
        }
        command.add(Files.exists(Path.of("/usr/sbin/pgbouncer")) ? "/usr/sbin/pgbouncer" : "pgbouncer");
        command.add(settings.toString());
        return new Child(
                new ProcessBuilder(command),
                "TERM",
                directory.resolve("pgbouncer.log"),
                directory.resolve("pgbouncer.pid"));
    }
}
