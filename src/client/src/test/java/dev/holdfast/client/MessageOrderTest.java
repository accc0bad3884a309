package dev.holdfast.client;

import static dev.holdfast.client.ScriptedService.MARGIN_MS;
import static dev.holdfast.client.ScriptedService.sequencer;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.client.ScriptedService.Pending;
import dev.holdfast.protocol.JsonValue;
import dev.holdfast.protocol.LeaseInfo.Uncovered;
import dev.holdfast.protocol.SequencerInfo;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Replies, events and renewals in their most awkward orders. */
class MessageOrderTest {
    private static final JsonValue UNAVAILABLE = out -> out.put("code", "unavailable");

    private final ScriptedService service;

    MessageOrderTest() throws IOException {
        service = new ScriptedService();
    }

    @AfterEach
    void stop() {
        service.close();
    }

    private static Uncovered uncovered(Pending acquire, String reason, long validForMs) {
        return new Uncovered("a", 1, acquire.claimId(), reason, Instant.EPOCH, validForMs);
    }

    private static JsonValue lost(long sequencer, String reason) {
        return out -> out.put("lock", "a").put("sequencer", sequencer).put("reason", reason);
    }

    private static JsonValue grants(SequencerInfo... grants) {
        return out -> out.put("grants", List.of(grants));
    }

    @Test
    void aGrantEventIsUsableBeforeItsReply() throws Exception {
        CompletableFuture<Hold> future = service.client.acquireAsync("a");
        Pending acquire = service.nextCall();

        service.send("granted", acquire.claimId(), sequencer("a", 1, true));
        Hold hold = future.get(30, SECONDS);
        acquire.answer(202, sequencer("a", 1, false));
        service.renew();

        assertThat(hold.isHeld()).isTrue();
        assertThat(hold.fence()).isEqualTo(100);
    }

    @Test
    void aLateGrantRespectsTheCapThatARenewalGaveItsClaim() throws Exception {
        CompletableFuture<Hold> future = service.client.acquireAsync("a");
        Pending acquire = service.nextCall();
        service.renew(uncovered(acquire, "capped", MARGIN_MS + 60_000));

        service.send("granted", acquire.claimId(), sequencer("a", 1, true));

        Hold hold = future.get(30, SECONDS);
        assertThat(hold.timeLeft()).isPositive().isLessThanOrEqualTo(Duration.ofMinutes(1));
        service.renew();
        assertThat(hold.timeLeft()).isGreaterThan(Duration.ofMinutes(50));
    }

    @Test
    void aLateGrantOfAClaimPastItsCapIsRevokedAndNeverHandedOut() throws Exception {
        CompletableFuture<Hold> future = service.client.acquireAsync("a");
        Pending first = service.nextCall();
        service.renew(uncovered(first, "capped", 0));
        Pending second = service.nextCall();
        assertThat(second.claimId()).isNotEqualTo(first.claimId());

        first.answer(200, sequencer("a", 1, true));

        assertThat(service.nextCall().summary()).isEqualTo("revoke a#1");
        second.answer(200, sequencer("a", 2, true));
        assertThat(future.get(30, SECONDS).sequencer()).isEqualTo(2);
    }

    @Test
    void aLateGrantOfAnEvictedClaimIsRevoked() throws Exception {
        CompletableFuture<Hold> future = service.client.acquireAsync("a");
        Pending acquire = service.nextCall();
        service.renew(uncovered(acquire, "evicted", MARGIN_MS + 60_000));

        service.send("granted", acquire.claimId(), sequencer("a", 1, true));

        assertThat(service.nextCall().summary()).isEqualTo("revoke a#1");
        assertThat(future).failsWithin(30, SECONDS);
    }

    @Test
    void eventsOfAnotherSequencerWithTheSameClaimIdLeaveAHoldAlone() throws Exception {
        CompletableFuture<Hold> future = service.client.acquireAsync("a");
        Pending acquire = service.nextCall();
        acquire.answer(200, sequencer("a", 2, true));
        Hold hold = future.get(30, SECONDS);

        service.send("lost", acquire.claimId(), lost(1, "expired"));
        service.send("recalled", acquire.claimId(), sequencer("a", 1, true));

        assertThat(service.nextCall().summary()).isEqualTo("revoke a#1");
        assertThat(hold.isHeld()).isTrue();
        assertThat(hold.isRecalled()).isFalse();
    }

    @Test
    void aRepeatedGrantDoesNotEndAnEvictedHoldBehindItsUsersBack() throws Exception {
        CompletableFuture<Hold> future = service.client.acquireAsync("a");
        Pending acquire = service.nextCall();
        acquire.answer(200, sequencer("a", 1, true));
        Hold hold = future.get(30, SECONDS);

        service.send("lost", acquire.claimId(), lost(1, "evicted"));
        service.send("granted", acquire.claimId(), sequencer("a", 1, true));
        service.send("granted", "unknown", sequencer("b", 7, true));

        assertThat(service.nextCall().summary()).isEqualTo("revoke b#7");
        assertThat(hold.isHeld()).isFalse();
    }

    @Test
    void grantsOfTwoAttemptsAreNotMixedIntoOneHold() throws Exception {
        FutureTask<Hold> future = new FutureTask<>(() -> service.client.acquireAll(List.of("a", "b")));
        new Thread(future).start();
        Pending acquire = service.nextCall();

        service.send("granted", acquire.claimId(), sequencer("a", 1, true));
        service.send("granted", acquire.claimId(), sequencer("b", 2, true));
        service.renew();
        acquire.answer(202, grants(sequencer("a", 2, false), sequencer("b", 2, false)));
        service.nextCall().answer(200, grants(sequencer("a", 2, true), sequencer("b", 2, true)));

        assertThat(future.get(30, SECONDS).token("a")).isEqualTo("a#2");
    }

    @Test
    void aClaimGivenUpWhileItsReplyWasLostIsFoundAndRevoked() throws Exception {
        CompletableFuture<Hold> future =
                service.client.acquireAsync("a", LockOptions.DEFAULT.minHold(Duration.ofHours(1)));
        Pending acquire = service.nextCall();
        future.cancel(true);

        acquire.answer(503, UNAVAILABLE);

        Pending search = service.nextCall();
        assertThat(search.summary()).isEqualTo(acquire.summary());
        assertThat(search.json().has("minHoldMs")).isFalse();
        search.answer(202, sequencer("a", 1, false));
        assertThat(service.nextCall().summary()).isEqualTo("revoke a#1");
    }

    @Test
    void aDeadlockThroughALockWhoseReleaseIsLateIsNotBelieved() throws Exception {
        LockOptions options = LockOptions.DEFAULT.owner("thread").detectDeadlock();
        CompletableFuture<Hold> first = service.client.acquireAsync("a", options);
        service.nextCall().answer(200, sequencer("a", 1, true));
        Thread closer = new Thread(first.get(30, SECONDS)::close);
        closer.start();
        Pending release = service.nextCall();
        CompletableFuture<Hold> second = service.client.acquireAsync("a", options);
        Pending early = service.nextCall();

        service.send("lost", early.claimId(), lost(2, "deadlock"));

        Pending again = service.nextCall();
        assertThat(second).isNotDone();
        release.answer(200, out -> {});
        closer.join();
        service.send("lost", again.claimId(), lost(3, "deadlock"));
        assertThat(second).failsWithin(30, SECONDS).withThrowableThat().withCauseInstanceOf(DeadlockException.class);
    }

    @Test
    void aMachineThatSleptPastItsDeadlineLosesItsHoldsAndGivesBackOnlyItsPlaces() throws Exception {
        CompletableFuture<Hold> future = service.client.acquireAsync("a");
        service.nextCall().answer(200, sequencer("a", 1, true));
        CompletableFuture<LossReason> loss = new CompletableFuture<>();
        Hold hold = future.get(30, SECONDS).onLost(loss::complete);
        CompletableFuture<Long> inLine = new CompletableFuture<>();
        var unused = service.client.acquireAsync("b", LockOptions.DEFAULT.onWaiting(inLine::complete));
        service.nextCall().answer(202, sequencer("b", 1, false));
        inLine.get(30, SECONDS);

        service.suspendedMs = Duration.ofHours(2).toMillis();

        assertThat(loss.get(30, SECONDS)).isEqualTo(LossReason.EXPIRED);
        assertThat(hold.isHeld()).isFalse();
        assertThat(service.nextCall("re").summary()).isEqualTo("revoke b#1");
        hold.close();
        assertThat(service.nextCall("re").summary()).isEqualTo("release a#1");
    }

    @Test
    void callsAndEventsLeaveAServerThatAnswersButCannotWork() throws Exception {
        try (ScriptedService broken = new ScriptedService(service)) {
            CompletableFuture<Hold> future = broken.client.acquireAsync("a");
            Pending first = broken.nextCall();
            broken.renew();

            first.answer(503, UNAVAILABLE);

            service.send("granted", service.nextCall().claimId(), sequencer("a", 1, true));
            assertThat(future.get(30, SECONDS).isHeld()).isTrue();
        }
    }

    @Test
    void aCallThatIsStuckHoldsUpNoOther() throws Exception {
        CompletableFuture<Hold> stuck = service.client.acquireAsync("a");
        Pending first = service.nextCall();

        CompletableFuture<Hold> free = service.client.acquireAsync("b");
        service.nextCall().answer(200, sequencer("b", 1, true));
        assertThat(free.get(30, SECONDS).isHeld()).isTrue();

        first.answer(503, UNAVAILABLE);
        Pending retry = service.nextCall();
        assertThat(retry.summary()).isEqualTo(first.summary());
        retry.answer(200, sequencer("a", 1, true));
        assertThat(stuck.get(30, SECONDS).isHeld()).isTrue();
    }
}
