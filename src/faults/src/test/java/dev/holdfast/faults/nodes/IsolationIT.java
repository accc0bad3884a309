package dev.holdfast.faults.nodes;

import static dev.holdfast.testkit.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.faults.cluster.Member;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Rest;
import dev.holdfast.testkit.Server;
import dev.holdfast.testkit.Sql;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class IsolationIT extends OnSharedCluster {
    @Test
    void aRowThatADbaKeepsLockedDelaysOnlyItsLock() {
        Reply held = hold(on(Server.WILDFLY), lock);
        try (Sql dba = new Sql(cluster().site().database())) {
            dba.run("BEGIN");
            dba.run("SELECT 1 FROM holdfast.lock WHERE name = ? FOR UPDATE", lock);
            List<CompletableFuture<Reply>> delayed = both().stream()
                    .map(node -> node.postAsync("keep-alive", "token", held.token()))
                    .toList();
            both().forEach(IsolationIT::everythingElseWorks);
            assertThat(delayed).as("the others did not wait for these").noneMatch(CompletableFuture::isDone);
            delayed.forEach(call -> call.join().expect(503, "unavailable"));
        }
        on(Server.PAYARA_MICRO).post("release", "token", held.token()).expect(200);
    }

    @ParameterizedTest
    @MethodSource("servers")
    void aNodeThatFreezesInATransactionDelaysOnlyThatLockAndNotForLong(Server server) {
        Member frozen = member(server);
        Rest healthy = on(other(server));
        Reply held = hold(healthy, lock);
        frozen.databaseLinks().forEach(link -> link.delayReplies(sql -> sql.contains(lock), Duration.ofSeconds(1)));
        // A call on several locks always takes the locked path, whose transaction spans round trips.
        CompletableFuture<Reply> caught = on(server).postAsync("acquire", "locks", List.of(lock, uniqueName()));
        eventually().until(this::rowIsLocked);
        frozen.node().freeze();
        try {
            frozen.heal();
            CompletableFuture<Reply> delayed = healthy.postAsync("release", "token", held.token());
            everythingElseWorks(healthy);
            assertThat(delayed).as("the others did not wait for it").isNotDone();
            assertThat(delayed.join().status()).isIn(200, 503);
            assertThat(eventually()
                            .until(() -> healthy.post("release", "token", held.token()), reply -> reply.status() != 503)
                            .status())
                    .isIn(200, 410);
            hold(healthy, lock);
        } finally {
            frozen.node().thaw();
        }
        assertThat(caught.join().status()).as("its transaction was ended").isEqualTo(503);
    }

    private boolean rowIsLocked() {
        return postgres()
                .sql("SELECT 1 FROM holdfast.lock WHERE name = ? FOR UPDATE SKIP LOCKED", lock)
                .isEmpty();
    }

    private static void everythingElseWorks(Rest node) {
        String lease = node.post("leases").expect(201).string("lease");
        String token = node.post("acquire", "lock", uniqueName(), "lease", lease)
                .expect(200)
                .token();
        node.post("leases/" + lease + "/keep-alive").expect(200);
        node.post("release", "token", token).expect(200);
    }
}
