package dev.holdfast.faults.nodes;

import static dev.holdfast.testkit.Patience.eventually;

import dev.holdfast.faults.cluster.Cluster;
import dev.holdfast.faults.cluster.FakeClock;
import dev.holdfast.testkit.Node;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A Payara and a WildFly node. They start before their database, and so both find it empty at the same moment. */
final class SharedCluster implements AutoCloseable {
    static final List<Server> SERVERS = List.of(Server.PAYARA_MICRO, Server.WILDFLY);

    final Cluster cluster = new Cluster(SERVERS);
    final Optional<FakeClock> clock = cluster.fakeFirstClock();
    final List<Reply> answersBeforeTheDatabase = new ArrayList<>();

    SharedCluster() {
        cluster.onEachNode(Node::launch);
        cluster.members().forEach(member -> answersBeforeTheDatabase.add(firstAnswer(member.node())));
        cluster.postgres().start();
        cluster.onEachNode(Node::awaitReady);
    }

    private static Reply firstAnswer(Node node) {
        return eventually()
                .atMost(Duration.ofMinutes(5))
                .pollInterval(Duration.ofMillis(250))
                .ignoreException(UncheckedIOException.class)
                .until(
                        () -> node.rest("early").post("acquire", "lock", "early"),
                        reply -> reply.header("Content-Type").contains("json"));
    }

    @Override
    public void close() throws IOException {
        try (cluster) {
            cluster.saveLogs(Files.createDirectories(Path.of("target", "runs", "nodes")));
        }
    }
}
