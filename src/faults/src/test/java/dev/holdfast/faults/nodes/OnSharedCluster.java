package dev.holdfast.faults.nodes;

import static dev.holdfast.testkit.Patience.eventually;

import dev.holdfast.faults.cluster.Cluster;
import dev.holdfast.faults.cluster.Member;
import dev.holdfast.faults.cluster.ReplicatedPostgres;
import dev.holdfast.faults.measure.Recovery;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Rest;
import dev.holdfast.testkit.Server;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A test on the shared cluster, which it leaves working. */
abstract class OnSharedCluster {
    /** For holds and waits that must not end by themselves during a test. */
    static final long LONG_MS = 240_000;

    static SharedCluster shared;

    @RegisterExtension
    static final BeforeAllCallback START = context -> shared = context.getRoot()
            .getStore(ExtensionContext.Namespace.GLOBAL)
            .getOrComputeIfAbsent(SharedCluster.class, key -> new SharedCluster(), SharedCluster.class);

    final String lock = uniqueName();

    static String uniqueName() {
        return UUID.randomUUID().toString();
    }

    static Cluster cluster() {
        return shared.cluster;
    }

    static ReplicatedPostgres postgres() {
        return cluster().postgres();
    }

    static Member member(Server server) {
        return cluster().members().stream()
                .filter(member -> member.node().server() == server)
                .findFirst()
                .orElseThrow();
    }

    static Rest on(Server server) {
        return member(server).node().rest("alice");
    }

    static List<Server> servers() {
        return SharedCluster.SERVERS;
    }

    static Server other(Server server) {
        return server == Server.WILDFLY ? Server.PAYARA_MICRO : Server.WILDFLY;
    }

    static List<Rest> both() {
        return List.of(on(Server.PAYARA_MICRO), on(Server.WILDFLY));
    }

    static Reply hold(Rest node, String name) {
        return node.post("acquire", "lock", name, "ttlMs", LONG_MS).expect(200);
    }

    static Reply validate(Rest node, Reply hold) {
        return node.post("validate", "token", hold.token(), "lock", hold.string("lock"), "clientId", "alice");
    }

    /** Returns once the call is in line. Calling again with the same claim id is a retry. */
    CompletableFuture<Reply> waitInLine(Rest node, String claimId) {
        CompletableFuture<Reply> call = node.postAsync(
                "acquire", "lock", lock, "ttlMs", LONG_MS, "waitMs", 100_000, "claimId", claimId, "owner", claimId);
        eventually().until(() -> call.isDone() || ownersInLine().contains(claimId));
        return call;
    }

    List<String> ownersInLine() {
        return postgres().sql("SELECT owner FROM holdfast.waiters WHERE lock_name = ? ORDER BY sequencer", lock);
    }

    @AfterEach
    void heal() {
        cluster().members().forEach(Member::heal);
        postgres().replication().heal();
        if (!postgres().primary().isRunning()) {
            postgres().startPrimary();
        }
        Recovery.untilAllGrant(cluster().members().stream()
                .filter(member -> member.node().isRunning())
                .map(member -> member.node().rest("alice"))
                .toList());
    }
}
