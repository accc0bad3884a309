package dev.holdfast.faults.nodes;

import static dev.holdfast.testkit.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.faults.measure.Flood;
import dev.holdfast.faults.measure.Holders;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Rest;
import dev.holdfast.testkit.Server;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Late, because it leaves the nodes many expired holds to sweep. */
@Order(Integer.MAX_VALUE - 1)
class OverloadIT extends OnSharedCluster {
    private static final Duration LEASE = Duration.ofSeconds(8);

    @Test
    void aBurstGets429AndCostsNoHolderItsLock() throws InterruptedException {
        try (Holders holders = new Holders(cluster(), 2, LEASE)) {
            Flood.Result burst = new Flood(both()).run(Long.MAX_VALUE, 500, LEASE.plusSeconds(4));
            assertThat(burst.refused()).as("%s", burst).isPositive();
            assertThat(burst.served()).as("%s", burst).isPositive();
            assertThat(burst.failed()).as("%s", burst).isZero();
            assertThat(holders.lost()).as("%s", burst).isZero();
        }
    }

    @ParameterizedTest
    @MethodSource("servers")
    void renewalsOvertakeSlowListingsAndNewLeases(Server server) {
        Rest holder = on(server);
        String lease = holder.post("leases", "ttlMs", LONG_MS).expect(201).string("lease");
        String token = hold(holder, uniqueName()).token();
        // Its name is in each of its statements.
        Rest crowd = member(server).node().rest(lock);
        member(server)
                .databaseLinks()
                .forEach(link -> link.delayReplies(sql -> sql.contains(lock), Duration.ofMillis(500)));
        List<CompletableFuture<Reply>> slow = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            slow.add(crowd.sendAsync(crowd.request(Rest.query("locks", "prefix", lock))));
            slow.add(crowd.postAsync("leases", "ttlMs", 1_000));
        }
        eventually().until(() -> slow.stream().anyMatch(CompletableFuture::isDone));

        holder.post("leases/" + lease + "/keep-alive").expect(200);
        holder.post("keep-alive", "token", token).expect(200);

        assertThat(slow.stream().filter(CompletableFuture::isDone).count()).isLessThan(slow.size() / 2);
        member(server).heal();
        assertThat(slow.stream().map(call -> call.join().status())).isSubsetOf(200, 201, 429);
    }
}
