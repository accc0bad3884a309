package dev.holdfast.faults.nodes;

import static dev.holdfast.testkit.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.testkit.EventStream;
import dev.holdfast.testkit.Node;
import dev.holdfast.testkit.Programs;
import dev.holdfast.testkit.Project;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Rest;
import dev.holdfast.testkit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Takes the shared cluster down, one node at a time. */
@Order(Integer.MAX_VALUE)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ShutdownIT extends OnSharedCluster {
    private static final String SESSIONS = "SELECT query FROM pg_stat_activity WHERE application_name LIKE 'holdfast%'";

    private final Node wildFly = member(Server.WILDFLY).node();
    private Reply held;
    private CompletableFuture<Reply> parked;
    private EventStream events;

    @Test
    @Order(1)
    void payaraAnswersItsParkedCallsAsItStops() {
        park(on(Server.PAYARA_MICRO));
        member(Server.PAYARA_MICRO).node().stop();
        expectAnsweredAndStillInLine();
        expectRetryToGetTheLock();
    }

    @Test
    @Order(2)
    void aRedeployAnswersParkedCallsAndLeavesNoThreadOrConnection() throws IOException {
        member(Server.PAYARA_MICRO).node().close();
        park(on(Server.WILDFLY));
        assertThat(applicationThreads()).isNotEmpty();
        assertThat(postgres().sql(SESSIONS)).isNotEmpty();

        Files.delete(marker("deployed"));
        eventually().until(() -> Files.exists(marker("undeployed")));
        expectAnsweredAndStillInLine();
        eventually().untilAsserted(() -> assertThat(postgres().sql(SESSIONS)).isEmpty());
        eventually().untilAsserted(() -> assertThat(applicationThreads()).isEmpty());

        Files.createFile(marker("dodeploy"));
        wildFly.awaitReady();
        expectRetryToGetTheLock();
    }

    @Test
    @Order(3)
    void wildFlyAnswersItsParkedCallsAsItStops() {
        park(on(Server.WILDFLY));
        wildFly.stop();
        expectAnsweredAndStillInLine();
    }

    private void park(Rest node) {
        held = hold(node, lock);
        parked = waitInLine(node, "parked");
        String lease = node.post("leases", "ttlMs", LONG_MS).expect(201).string("lease");
        events = node.events("leases/" + lease + "/events").awaitReady();
    }

    private void expectAnsweredAndStillInLine() {
        assertThat(parked).succeedsWithin(Duration.ofSeconds(30));
        assertThat(parked.join().expect(503, "unavailable").header("Retry-After"))
                .isNotEmpty();
        events.awaitEnd();
        assertThat(ownersInLine()).containsExactly("parked");
    }

    private void expectRetryToGetTheLock() {
        CompletableFuture<Reply> retry = waitInLine(on(Server.WILDFLY), "parked");
        on(Server.WILDFLY).post("release", "token", held.token()).expect(200);
        assertThat(retry.join().expect(200).number("sequencer")).isEqualTo(held.number("sequencer") + 1);
    }

    /** WildFly's deployment scanner takes orders, and reports, through files beside the WAR. */
    private Path marker(String name) {
        return wildFly.logFile().resolveSibling("standalone/deployments/holdfast.war." + name);
    }

    /** Those that the WAR named, or that are in its code or that of its driver or pool. */
    private List<String> applicationThreads() {
        String dump = Programs.run(Project.jdkTool("jcmd"), String.valueOf(wildFly.pid()), "Thread.print");
        return Stream.of(dump.split("\n\n", -1))
                .filter(thread -> thread.matches("(?si)\".*(holdfast|postgresql|hikari).*"))
                .toList();
    }
}
