package dev.holdfast.faults.nodes;

import static dev.holdfast.testkit.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.faults.cluster.FakeClock;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Rest;
import dev.holdfast.testkit.Server;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Payara is at UTC+14, WildFly at UTC-11 and the database at UTC+5:45. */
class ClocksIT extends OnSharedCluster {
    private static final Duration LEASE = Duration.ofSeconds(3);

    @Test
    void aLeaseLastsAsLongInEveryTimeZone() {
        leasesLastThreeSeconds();
    }

    @Test
    @Tag("cluster")
    void aLeaseLastsAsLongOnANodeWhoseClockIsAMinuteFast() {
        FakeClock clock = shared.clock.orElseThrow(() -> new AssertionError("This test needs libfaketime"));
        clock.set(Duration.ofMinutes(1));
        try {
            eventually()
                    .until(() ->
                            acceptsBearerOf30Seconds(Server.WILDFLY) && !acceptsBearerOf30Seconds(Server.PAYARA_MICRO));
            leasesLastThreeSeconds();
        } finally {
            clock.set(Duration.ZERO);
        }
    }

    /** A bearer's expiry is the one thing that a node judges by its own clock. */
    private static boolean acceptsBearerOf30Seconds(Server server) {
        String bearer = cluster().site().bearer("alice", Duration.ofSeconds(30));
        return on(server).withBearer(bearer).get("locks", "limit", 1).status() == 200;
    }

    private static void leasesLastThreeSeconds() {
        List<CompletableFuture<Void>> pairs = both().stream()
                .flatMap(taker -> both().stream().map(waiter -> takeAndWait(taker, waiter)))
                .toList();
        pairs.forEach(CompletableFuture::join);
    }

    /** This machine's clock is the database's. */
    private static CompletableFuture<Void> takeAndWait(Rest taker, Rest waiter) {
        String name = uniqueName();
        Instant sent = Instant.now().minusMillis(1);
        Reply first =
                taker.post("acquire", "lock", name, "ttlMs", LEASE.toMillis()).expect(200);
        Instant answered = Instant.now();
        Instant expiry = first.time("expiresAt");
        assertThat(expiry).isBetween(sent.plus(LEASE), answered.plus(LEASE));
        assertThat(sent.plusMillis(first.number("validForMs")))
                .isBetween(sent.plus(LEASE).minusMillis(50), expiry.plusMillis(1));
        // A waiter that went by a clock a minute wrong would be granted at once, or not within its wait.
        return waiter.postAsync("acquire", "lock", name, "waitMs", 30_000).thenAccept(second -> {
            assertThat(second.expect(200).fence()).isGreaterThan(first.fence());
            assertThat(Instant.now()).isBetween(expiry, expiry.plusSeconds(20));
            Stream.of(taker, waiter)
                    .forEach(node -> assertThat(validate(node, first).status()).isEqualTo(409));
        });
    }
}
