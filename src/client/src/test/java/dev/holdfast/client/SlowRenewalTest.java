package dev.holdfast.client;

import static dev.holdfast.client.ScriptedService.LEASE_MS;
import static dev.holdfast.client.ScriptedService.MARGIN_MS;
import static dev.holdfast.client.ScriptedService.lease;
import static dev.holdfast.client.ScriptedService.sequencer;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.holdfast.client.ScriptedService.Pending;
import dev.holdfast.protocol.LeaseInfo.Uncovered;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One server has not answered a renewal, so the client has sent a second to the next. */
class SlowRenewalTest {
    private static final long HALF_AN_HOUR_MS = 1_800_000;

    private final ScriptedService next;
    private final ScriptedService slow;
    private Hold hold;
    private Uncovered cappedAtAMinute;
    private Pending first;
    private Pending second;

    SlowRenewalTest() throws IOException {
        next = new ScriptedService();
        slow = new ScriptedService(next);
    }

    @BeforeEach
    void getTwoRenewalsUnderWay() throws Exception {
        slow.newLeaseValidForMs = MARGIN_MS + 4_000;
        CompletableFuture<Hold> future = slow.client.acquireAsync("a");
        Pending acquire = slow.nextCall();
        acquire.answer(200, sequencer("a", 1, true));
        hold = future.get(30, SECONDS);
        cappedAtAMinute = new Uncovered("a", 1, acquire.claimId(), "capped", Instant.EPOCH, MARGIN_MS + 60_000);
        slow.send("expiring", null, out -> {});
        first = slow.nextRenewal();
        second = next.nextRenewal();
    }

    @AfterEach
    void stop() {
        slow.close();
        next.close();
    }

    private long secondsLeft() {
        return hold.timeLeft().toSeconds();
    }

    @Test
    void theLateReplyStillCounts() {
        first.answer(200, lease(LEASE_MS));

        await().until(() -> secondsLeft() > 3_000);
    }

    @Test
    void aReplyThatMayBeTheOlderAndPromisesLessLiftsNoCap() {
        second.answer(200, lease(LEASE_MS, cappedAtAMinute));
        await().until(() -> secondsLeft() > 30);

        first.answer(200, lease(HALF_AN_HOUR_MS));

        await().during(Duration.ofMillis(500))
                .untilAsserted(() -> assertThat(secondsLeft()).isBetween(30L, 60L));
    }

    @Test
    void aReplyThatPromisesMoreBringsItsCapsWithIt() {
        second.answer(200, lease(HALF_AN_HOUR_MS));
        await().until(() -> secondsLeft() > 1_000);

        first.answer(200, lease(LEASE_MS, cappedAtAMinute));

        await().untilAsserted(() -> assertThat(secondsLeft()).isBetween(30L, 60L));
    }
}
