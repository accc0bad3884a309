package dev.holdfast.acceptance.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.protocol.LineEntry;
import dev.holdfast.testkit.Reply;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Take a place, lock with it, keep it alive, release or revoke it. */
class SequencersIT extends RestTest {
    @Test
    void aPlaceBecomesAHold() {
        Reply place = alice.enqueue(lock);
        assertThat(place.string("state")).isEqualTo("queued");
        assertThat(place.flag("granted")).isFalse();
        assertThat(place.number("position")).isOne();
        assertThat(place.json().has("fence")).isFalse();
        assertThat(jwtPart(place.token(), 1).has("fence")).isFalse();
        assertThat(bob.enqueue(lock).number("position")).isEqualTo(2);

        Reply hold = alice.lockWith(place.token()).expect(200);
        assertThat(hold.number("sequencer")).isEqualTo(place.number("sequencer"));
        assertThat(hold.json().has("position")).isFalse();
        assertThat(alice.lockWith(hold.token()).expect(200).fence()).isEqualTo(hold.fence());
        assertThat(alice.release(hold.token()).expect(200).flag("released")).isTrue();
    }

    @Test
    void aBusyLockKeepsThePlaceAndRenewsIt() {
        Reply hold = alice.hold(lock);
        Reply place = bob.enqueue(lock);
        Reply busy = bob.lockWith(place.token(), "waitMs", 200).expect(409, "busy");
        assertThat(busy.number("sequencer")).isEqualTo(place.number("sequencer"));
        assertThat(busy.number("position")).isOne();
        assertThat(busy.time("expiresAt")).isAfter(place.time("expiresAt"));
        assertThat(alice.inspect(lock).queue()).extracting(LineEntry::state).containsExactly("queued");

        alice.finish(hold);
        assertThat(carol.whyBusy(lock)).isEqualTo("reserved");
        bob.lockWith(busy.token()).expect(200);
    }

    @Test
    void aSequencerCannotExpireDuringItsWait() {
        Reply hold = alice.hold(lock);
        Reply place = bob.enqueue(lock, "ttlMs", ROOMY_MS);
        CompletableFuture<Reply> waiter =
                bob.rest().postAsync("acquire", "token", place.token(), "waitMs", Caller.LONG_WAIT_MS);
        eventually().until(() -> alice.inspect(lock).queue().get(0).state().equals("waiting"));
        awaitPast(Instant.now().plusMillis(ROOMY_MS));
        alice.finish(hold);
        waiter.join().expect(200);
    }

    @Test
    void aKeepAliveGivesANewCodeAndNeverAnEarlierExpiry() {
        Reply hold = alice.hold(lock);
        Reply longer = alice.keepAlive(hold.token(), "ttlMs", LONG_MS).expect(200);
        assertThat(longer.number("sequencer")).isEqualTo(hold.number("sequencer"));
        assertThat(longer.fence()).isEqualTo(hold.fence());
        assertThat(code(longer)).isNotEqualTo(code(hold));

        Instant sent = Instant.now();
        Reply asLastTime = alice.keepAlive(longer.token()).expect(200);
        assertThat(asLastTime.time("expiresAt"))
                .isBetween(sent.plusMillis(LONG_MS - 1), Instant.now().plusMillis(LONG_MS));

        Reply shorter = alice.keepAlive(asLastTime.token(), "ttlMs", SHORT_MS).expect(200);
        assertThat(shorter.time("expiresAt")).isEqualTo(asLastTime.time("expiresAt"));
    }

    @Test
    void aRenewedHoldOutlivesItsFirstToken() {
        Reply hold = alice.hold(lock, "ttlMs", ROOMY_MS);
        alice.keepAlive(hold.token(), "ttlMs", LONG_MS).expect(200);
        awaitPast(Instant.ofEpochSecond(jwtPart(hold.token(), 1).number("exp")));
        assertThat(bob.whyBusy(lock)).isEqualTo("held");
        alice.validate(hold.token(), lock).expect(200);
        alice.finish(hold);
    }

    @Test
    void theCodeBeforeTheCurrentOneStillRenewsAndOlderOnesAreSuperseded() {
        Reply first = alice.hold(lock);
        Reply second = alice.keepAlive(first.token()).expect(200);
        assertThat(code(alice.keepAlive(first.token()).expect(200))).isEqualTo(code(second));

        Reply third = alice.lockWith(second.token()).expect(200);
        assertThat(code(third)).isNotEqualTo(code(second));
        alice.keepAlive(first.token()).expect(409, "superseded");
        alice.lockWith(first.token()).expect(409, "superseded");
        alice.finish(first);
    }

    @Test
    void recalledIsTrueWhileSomeoneIsInLineBehindTheHolder() {
        Reply hold = alice.hold(lock);
        Reply place = bob.enqueue(lock);
        Reply wanted = alice.keepAlive(hold.token()).expect(200);
        assertThat(wanted.flag("recalled")).isTrue();
        bob.revoke(place.token()).expect(200);
        assertThat(alice.keepAlive(wanted.token()).flag("recalled")).isFalse();
    }

    @Test
    void releasingAPlaceIsRefusedAndKeepsIt() {
        Reply place = alice.enqueue(lock);
        alice.release(place.token()).expect(409, "not-held");
        assertThat(alice.keepAlive(place.token()).expect(200).number("position"))
                .isOne();
    }

    @Test
    void revokingAWaitingSequencerEndsItsCall() {
        alice.hold(lock);
        Reply place = bob.enqueue(lock);
        CompletableFuture<Reply> waiter =
                bob.rest().postAsync("acquire", "token", place.token(), "waitMs", Caller.LONG_WAIT_MS);
        eventually().until(() -> alice.inspect(lock).queue().get(0).state().equals("waiting"));
        bob.revoke(place.token()).expect(200);
        waiter.join().expect(410, "ended");
    }

    @ParameterizedTest
    @ValueSource(strings = {"acquire", "keep-alive", "release", "revoke", "in-use"})
    void onlyTheClientThatTookASequencerMayUseIt(String call) {
        Reply hold = alice.hold(lock);
        bob.rest().post(call, "token", hold.token()).expect(403, "wrong-client");
        admin.rest().post(call, "token", hold.token()).expect(403, "wrong-client");
        assertThat(alice.holderOf(lock).expiresAt()).isEqualTo(hold.time("expiresAt"));
    }

    @Test
    void aTokenReadFromAFileWithItsNewlineWorks() {
        alice.release(alice.hold(lock).token() + "\r\n").expect(200);
    }

    private static String code(Reply reply) {
        return jwtPart(reply.token(), 1).string("jti");
    }
}
