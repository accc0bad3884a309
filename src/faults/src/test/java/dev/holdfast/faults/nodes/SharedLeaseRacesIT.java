package dev.holdfast.faults.nodes;

import static dev.holdfast.testkit.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.client.Hold;
import dev.holdfast.client.LockClient;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Server;
import dev.holdfast.testkit.TcpProxy;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SharedLeaseRacesIT extends OnSharedCluster {
    @ParameterizedTest
    @MethodSource("servers")
    void aRenewalThatIsUncommittedAtExpiryAndANewGrantDoNotBothSucceed(Server server) {
        Reply lease = on(server).post("leases", "ttlMs", 4_000).expect(201);
        Instant expiry = lease.time("expiresAt");
        Reply held = on(server)
                .post("acquire", "lock", lock, "lease", lease.string("lease"))
                .expect(200);
        CompletableFuture<Instant> granted = waitInLine(on(other(server)), "rival")
                .thenApply(reply -> {
                    reply.expect(200);
                    return Instant.now();
                });

        // A commit that waits for the standby is invisible to others, and keeps its row locks.
        awaitTime(expiry.minusSeconds(1));
        postgres().replication().goSilent();
        CompletableFuture<Reply> renewing = on(server).postAsync("leases/" + lease.string("lease") + "/keep-alive");
        eventually().until(() -> renewing.isDone() || postgres().waitingCommits() > 0);
        awaitTime(expiry.plusMillis(700));
        postgres().replication().heal();

        Reply renewal = renewing.join();
        if (renewal.status() == 200) {
            assertThat(granted.join()).isAfterOrEqualTo(renewal.time("expiresAt"));
        } else {
            assertThat(renewal.status()).isIn(410, 503);
            assertThat(granted.join()).isAfterOrEqualTo(expiry);
        }
        assertThat(validate(on(server), held).status()).isEqualTo(409);
    }

    private static void awaitTime(Instant time) {
        eventually()
                .pollInterval(Duration.ofMillis(5))
                .until(() -> Instant.now().isAfter(time));
    }

    @ParameterizedTest
    @MethodSource("servers")
    void anEvictedClientThatHearsNoEventsStopsRelyingOnItsLockBeforeTheNextGrant(Server server) throws Exception {
        TcpProxy network = member(server).front();
        try (LockClient client = LockClient.builder()
                        .url(network.url().toString())
                        .auth(() -> cluster().site().bearer("alice"))
                        .leaseTime(Duration.ofSeconds(4))
                        .build();
                Hold evicted = client.acquire(lock);
                Hold spared = client.acquire(uniqueName())) {
            network.goSilent(request -> request.contains("/events"));
            CompletableFuture<Boolean> reliedOnAtNextGrant = waitInLine(on(other(server)), "rival")
                    .thenApply(reply -> reply.expect(200).flag("granted") && evicted.isHeld());

            // The eviction falls between a renewal's commit and its reply.
            network.delayReplies(request -> request.contains("/keep-alive"), Duration.ofMillis(300));
            network.recordNext(request -> request.contains("/keep-alive")).join();
            member(other(server))
                    .node()
                    .rest("root", "holdfast-admin")
                    .post("evict", "lock", lock)
                    .expect(200);

            assertThat(reliedOnAtNextGrant.join()).isFalse();
            assertThat(spared.isHeld()).as("the rest of the lease was renewed").isTrue();
        }
    }
}
