package dev.holdfast.faults.nodes;

import static dev.holdfast.testkit.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.faults.cluster.Member;
import dev.holdfast.faults.measure.Recovery;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Rest;
import dev.holdfast.testkit.Server;
import dev.holdfast.testkit.TcpProxy;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class DatabaseOutageIT extends OnSharedCluster {
    @Test
    void callsAndReadinessFollowTheDatabaseThroughARestart() {
        survives(() -> {
            postgres().stopPrimary();
            cluster().members().forEach(member -> expectService(member, false));
            postgres().startPrimary();
        });
    }

    @Test
    void nodesFollowAFailover() {
        survives(postgres()::failOver);
    }

    @Test
    void callsHaveADeadlineWhenTheDatabaseGoesSilent() {
        cluster().members().forEach(member -> member.databaseLinks().forEach(TcpProxy::goSilent));
        both().stream()
                .map(node -> node.postAsync("acquire", "lock", uniqueName()))
                .toList()
                .forEach(call -> call.join().expect(503, "unavailable"));
    }

    private void survives(Runnable outage) {
        Reply held = hold(on(Server.PAYARA_MICRO), lock);
        var unused = waitInLine(on(Server.WILDFLY), "first");
        unused = waitInLine(on(Server.PAYARA_MICRO), "second");

        outage.run();

        Recovery.untilAllGrant(both());
        cluster().members().forEach(member -> expectService(member, true));
        both().forEach(node ->
                assertThat(validate(node, held).expect(200).fence()).isEqualTo(held.fence()));
        assertThat(ownersInLine()).containsExactly("first", "second");
        CompletableFuture<Reply> retry = waitInLine(on(Server.WILDFLY), "first");
        on(Server.PAYARA_MICRO).post("release", "token", held.token()).expect(200);
        assertThat(retry.join().expect(200).fence()).isGreaterThan(held.fence());
    }

    private static void expectService(Member member, boolean up) {
        Rest node = member.node().rest("alice");
        int status = up ? 200 : 503;
        Reply call = node.post("acquire", "lock", uniqueName()).expect(status);
        assertThat(call.header("Retry-After").isEmpty()).isEqualTo(up);
        eventually().until(() -> node.get("ready").status() == status);
        eventually()
                .until(() -> node.send(HttpRequest.newBuilder(member.node().healthUrl()))
                                .status()
                        == status);
    }

    @Test
    void aCancelledCommitIsNotConfirmedUntilTheStandbyHasIt() {
        Reply renewed = hold(on(Server.WILDFLY), uniqueName());
        Reply released = hold(on(Server.WILDFLY), uniqueName());
        postgres().replication().goSilent();

        // Each first try commits on the primary alone. A retry that only read would then confirm it.
        for (Rest node : List.of(on(Server.WILDFLY), on(Server.WILDFLY), on(Server.PAYARA_MICRO))) {
            cancelCommitsOf(node.postAsync("acquire", "lock", lock, "claimId", "once", "ttlMs", LONG_MS));
            cancelCommitsOf(node.postAsync("keep-alive", "token", renewed.token()));
            cancelCommitsOf(node.postAsync("release", "token", released.token()));
        }
        String holders = "SELECT count(*) FROM holdfast.holders WHERE lock_name = ?";
        assertThat(postgres().sql(holders, lock)).as("on the primary").containsExactly("1");
        postgres().failOver();
        assertThat(postgres().sql(holders, lock)).as("on the standby").containsExactly("0");

        Recovery.untilAllGrant(both());
        Reply held = on(Server.WILDFLY).post("acquire", "lock", lock, "claimId", "once", "ttlMs", LONG_MS);
        validate(on(Server.PAYARA_MICRO), held.expect(200)).expect(200);
        on(Server.WILDFLY).post("keep-alive", "token", renewed.token()).expect(200);
        on(Server.WILDFLY).post("release", "token", released.token()).expect(200);
    }

    @Test
    void aWaiterHearsOfAGrantThatShowsOnlyAfterItsNodeHasGivenUpOnTheCommit() throws Exception {
        Rest node = on(Server.PAYARA_MICRO);
        Reply held = hold(node, lock);
        CompletableFuture<Reply> waiter = waitInLine(node, "next");
        postgres().replication().goSilent();
        String steps = stepsOf(node);

        node.post("release", "token", held.token()).expect(503, "unavailable");
        // The node looks at its waiters again, and still finds the old holder.
        eventually().until(() -> !stepsOf(node).equals(steps));
        postgres().replication().heal();

        assertThat(waiter.get(20, TimeUnit.SECONDS).expect(200).fence()).isGreaterThan(held.fence());
    }

    private static String stepsOf(Rest node) {
        return node.get("metrics")
                .text()
                .lines()
                .filter(line -> line.startsWith("holdfast_batch_size_count"))
                .findFirst()
                .orElseThrow();
    }

    private static void cancelCommitsOf(CompletableFuture<Reply> call) {
        eventually().until(() -> postgres().cancelWaitingCommits() == 0 && call.isDone());
        call.join().expect(503, "unavailable");
    }
}
