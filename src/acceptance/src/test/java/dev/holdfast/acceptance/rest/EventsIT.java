package dev.holdfast.acceptance.rest;

import static dev.holdfast.testkit.Patience.eventually;
import static dev.holdfast.testkit.Rest.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.protocol.JsonObject;
import dev.holdfast.testkit.EventStream;
import dev.holdfast.testkit.Reply;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class EventsIT extends RestTest {
    private final String lease = alice.newLease(LONG_MS);

    @Test
    void theGrantOfABatchedWaitComesAsAnEvent() {
        Reply hold = bob.hold(lock);
        try (EventStream events = alice.listen(lease)) {
            JsonObject waiting = waitInBatch(60_000);
            assertThat(waiting.string("state")).isEqualTo("waiting");
            assertThat(waiting.number("position")).isOne();

            bob.finish(hold);
            JsonObject granted = events.next("granted");
            assertThat(granted.string("lock")).isEqualTo(lock);
            assertThat(granted.string("claimId")).isEqualTo("c");
            assertThat(granted.number("sequencer")).isEqualTo(waiting.number("sequencer"));
            assertThat(alice.validate(granted.string("token"), lock).expect(200).fence())
                    .isEqualTo(granted.number("fence"));
        }
    }

    @Test
    void aBatchedWaitThatTimesOutIsLost() {
        bob.hold(lock);
        try (EventStream events = alice.listen(lease)) {
            waitInBatch(300);
            assertThat(events.next("lost").string("reason")).isEqualTo("timeout");
        }
        assertThat(alice.inspect(lock).queue()).isEmpty();
    }

    @Test
    void aHolderHearsAsSoonAsSomeoneIsBehindItAndKeepsTheLock() {
        try (EventStream events = alice.listen(lease)) {
            Reply hold = alice.hold(lock, "lease", lease, "claimId", "c");
            bob.enqueue(lock);
            JsonObject recalled = events.next("recalled");
            assertThat(recalled.string("claimId")).isEqualTo("c");
            assertThat(recalled.number("fence")).isEqualTo(hold.fence());
            alice.validate(hold.token(), lock).expect(200);
            alice.release(recalled.string("token")).expect(200);
        }
    }

    @Test
    void anEvictedHolderHearsThatItLost() {
        try (EventStream events = alice.listen(lease)) {
            alice.hold(lock, "lease", lease, "claimId", "c");
            admin.evict(lock).expect(200);
            JsonObject lost = events.next("lost");
            assertThat(lost.string("claimId")).isEqualTo("c");
            assertThat(lost.string("reason")).isEqualTo("evicted");
        }
    }

    @Test
    void aNewStreamStartsWithWhatItMissed() {
        Reply hold = bob.hold(lock);
        waitInBatch(60_000);
        bob.finish(hold);
        alice.hold(lock + "/wanted", "lease", lease);
        bob.enqueue(lock + "/wanted");
        alice.hold(lock + "/evicted", "lease", lease);
        admin.evict(lock + "/evicted").expect(200);
        alice.finish(alice.hold(lock + "/released", "lease", lease));
        alice.hold(lock + "/other-lease", "lease", alice.newLease(LONG_MS));

        try (EventStream events = alice.listen(lease)) {
            assertThat(events.all())
                    .extracting(event -> event.name() + " " + event.data().string("lock"))
                    .contains("granted " + lock, "recalled " + lock + "/wanted", "lost " + lock + "/evicted")
                    .noneMatch(event -> event.endsWith("/released") || event.endsWith("/other-lease"));
        }
    }

    @Test
    void aLeaseWarnsWithAThirdLeftAndItsStreamEndsWithIt() {
        String brief = alice.newLease(9_000);
        Instant expiry = alice.hold(lock, "lease", brief).time("expiresAt");
        try (EventStream events = alice.listen(brief)) {
            assertThat(events.next("expiring").time("expiresAt")).isEqualTo(expiry);
            assertThat(Instant.now()).isAfter(expiry.minusMillis(3_200));
            assertThat(events.next("lost").string("reason")).isEqualTo("expired");
            events.awaitEnd();
        }
    }

    @Test
    void aHoldIsToldAgainAfterTenLeasesInCaseItsGrantWasNeverAnnounced() {
        String brief = alice.newLease(3_000);
        try (EventStream events = alice.listen(brief)) {
            alice.hold(lock, "lease", brief);
            events.next("granted");
            int told = events.all().size();
            eventually().until(() -> {
                alice.renewLease(brief).expect(200);
                return events.all().stream()
                        .skip(told)
                        .anyMatch(event -> event.name().equals("granted"));
            });
        }
    }

    @Test
    void deletingALeaseEndsItsStream() {
        try (EventStream events = alice.listen(lease)) {
            alice.rest().delete("leases/" + lease).expect(204);
            events.awaitEnd();
        }
    }

    private JsonObject waitInBatch(long waitMs) {
        JsonObject result = alice.batch(
                        json("call", "acquire", "lock", lock, "lease", lease, "claimId", "c", "waitMs", waitMs))
                .expect(200)
                .objects("results")
                .get(0);
        assertThat(result.number("status")).isEqualTo(202);
        return result;
    }
}
