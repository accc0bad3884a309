package dev.holdfast.acceptance.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.LineEntry;
import dev.holdfast.testkit.Reply;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** One-step acquire, and claims. */
class AcquireIT extends RestTest {
    @Test
    void aGrantHasTheDocumentedFields() {
        Reply hold = alice.hold(lock);
        assertThat(hold.header("Content-Type")).startsWith("application/json");
        assertThat(hold.json().names())
                .containsExactlyInAnyOrder(
                        "granted",
                        "lock",
                        "sequencer",
                        "state",
                        "fence",
                        "expiresAt",
                        "validForMs",
                        "token",
                        "recalled");
        assertThat(hold.flag("granted")).isTrue();
        assertThat(hold.flag("recalled")).isFalse();
        assertThat(hold.string("state")).isEqualTo("held");
        assertThat(hold.string("expiresAt")).matches("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{3}Z");
        assertThat(hold.time("expiresAt"))
                .isEqualTo(alice.holderOf(lock).since().plusSeconds(60));
    }

    @Test
    void theTokenCarriesTheDocumentedClaims() {
        Reply hold = alice.hold(lock);
        JsonObject header = jwtPart(hold.token(), 0);
        JsonObject claims = jwtPart(hold.token(), 1);
        assertThat(header.string("alg")).isEqualTo("HS256");
        assertThat(header.string("kid")).isNotEmpty();
        assertThat(claims.string("sub")).isEqualTo("alice");
        assertThat(claims.string("lock")).isEqualTo(lock);
        assertThat(claims.number("seq")).isEqualTo(hold.number("sequencer"));
        assertThat(claims.number("fence")).isEqualTo(hold.fence());
        assertThat(claims.string("jti")).isNotEmpty();
        assertThat(Instant.ofEpochSecond(claims.number("exp")))
                .isBetween(hold.time("expiresAt"), hold.time("expiresAt").plusSeconds(1));
    }

    @Test
    void aBusyTryNamesTheHolderAndLeavesNothingInLine() {
        alice.hold(lock, "owner", "host-1", "note", "nightly report", "claimId", "private-claim");
        Reply busy = bob.acquire(lock).expect(409, "busy");
        assertThat(busy.flag("granted")).isFalse();
        assertThat(busy.string("reason")).isEqualTo("held");
        assertThat(busy.json().objects("holders", LineEntry::read)).containsExactly(alice.holderOf(lock));
        assertThat(busy.text()).doesNotContain("eyJ", "private-claim");
        assertThat(alice.inspect(lock).queue()).isEmpty();
    }

    @Test
    void aWaitThatTimesOutLeavesNothingInLine() {
        Reply hold = alice.hold(lock);
        Instant sent = Instant.now();
        assertThat(bob.whyBusy(lock, "waitMs", 700)).isEqualTo("held");
        assertThat(Instant.now()).isAfter(sent.plusMillis(699));
        assertThat(alice.inspect(lock).queue()).isEmpty();
        alice.finish(hold);
        carol.hold(lock);
    }

    @Test
    void aWaitMayOutlastItsTtlWhichCountsFromTheGrant() {
        Reply first = alice.hold(lock, "ttlMs", 2_500);
        Reply grant = bob.holdWhenFree(lock, "ttlMs", SHORT_MS);
        assertThat(grant.time("expiresAt"))
                .isAfterOrEqualTo(first.time("expiresAt").plusMillis(SHORT_MS));
    }

    @Test
    void theSameClaimGetsItsSequencerBackExtended() {
        Reply first = alice.hold(lock, "claimId", "c");
        Reply again = alice.hold(lock, "claimId", "c", "ttlMs", LONG_MS);
        assertThat(again.number("sequencer")).isEqualTo(first.number("sequencer"));
        assertThat(again.fence()).isEqualTo(first.fence());
        assertThat(again.time("expiresAt")).isAfter(first.time("expiresAt"));
    }

    @Test
    void aClaimIdBelongsToOneClientAndOneLife() {
        Reply first = alice.hold(lock, "claimId", "c");
        assertThat(bob.whyBusy(lock, "claimId", "c")).isEqualTo("held");
        alice.finish(first);
        assertThat(alice.hold(lock, "claimId", "c").fence()).isGreaterThan(first.fence());
    }

    @Test
    void aSecondWaitingCallSharesTheFirstOnesPlace() {
        Reply hold = alice.hold(lock);
        CompletableFuture<Reply> first = bob.startWaiting(lock, "claimId", "c");
        Instant expiry = alice.inspect(lock).queue().get(0).expiresAt();
        CompletableFuture<Reply> second =
                bob.rest().postAsync("acquire", "lock", lock, "claimId", "c", "waitMs", 100_000);
        eventually().until(() -> alice.inspect(lock).queue().get(0).expiresAt().isAfter(expiry));
        assertThat(alice.inspect(lock).queue()).hasSize(1);

        alice.finish(hold);
        assertThat(first.join().expect(200).fence())
                .isEqualTo(second.join().expect(200).fence());
    }

    @Test
    void aShortRetryDoesNotEndALongerWaitOfTheSameClaim() {
        Reply hold = alice.hold(lock);
        CompletableFuture<Reply> patient = bob.startWaiting(lock, "claimId", "c");
        bob.acquire(lock, "claimId", "c", "waitMs", 100).expect(409, "busy");
        bob.acquire(lock, "claimId", "c").expect(409, "busy");
        alice.finish(hold);
        patient.join().expect(200);
    }

    @Test
    void aClaimIdWithOtherTermsIsAMismatch() {
        Reply hold = alice.hold(lock, "claimId", "c");
        alice.acquire(lock, "claimId", "c", "mode", "shared").expect(409, "claim-mismatch");
        alice.acquire(lock, "claimId", "c", "lease", alice.newLease(LONG_MS)).expect(409, "claim-mismatch");
        alice.rest()
                .post("acquire", "locks", List.of(lock, uniqueName()), "claimId", "c")
                .expect(409, "claim-mismatch");
        alice.finish(hold);
    }

    @Test
    void underSlimAnyoneWhoAsksMayTakeAFreeLock() {
        alice.create(lock, "policy", "slim");
        Reply idleHead = alice.enqueue(lock);
        Reply hold = bob.hold(lock);
        CompletableFuture<Reply> waiter = carol.startWaiting(lock);
        bob.finish(hold);
        carol.finish(waiter.join());
        alice.lockWith(idleHead.token()).expect(200);
    }
}
