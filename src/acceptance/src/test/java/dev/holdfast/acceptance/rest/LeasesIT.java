package dev.holdfast.acceptance.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.holdfast.protocol.LeaseInfo;
import dev.holdfast.protocol.LeaseInfo.Uncovered;
import dev.holdfast.testkit.Reply;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class LeasesIT extends RestTest {
    @Test
    void aLeaseLastsAMinuteByDefault() {
        Instant sent = Instant.now();
        Reply lease = alice.rest().send("POST", "leases", "").expect(201);
        assertThat(lease.time("expiresAt"))
                .isBetween(sent.plusMillis(59_999), Instant.now().plusSeconds(60));
        assertThat(sent.plusMillis(lease.number("validForMs")))
                .isBefore(lease.time("expiresAt").plusMillis(1));
    }

    @Test
    void oneRenewalKeepsAllItsSequencersAlive() {
        String lease = alice.newLease(ROOMY_MS);
        Reply hold = alice.hold(lock, "lease", lease);
        Reply place = alice.enqueue(lock, "lease", lease);
        eventually().until(() -> {
            assertThat(alice.renewLease(lease).expect(200).objects("uncovered")).isEmpty();
            return Instant.now().isAfter(place.time("expiresAt").plusSeconds(1));
        });
        alice.finish(hold);
        alice.lockWith(place.token()).expect(200);
    }

    @Test
    void whenALeaseExpiresSoDoItsSequencersAndItStaysEnded() {
        String lease = alice.newLease(ROOMY_MS);
        Reply hold = alice.hold(lock, "lease", lease);
        bob.holdWhenFree(lock);
        assertThat(bob.holderOf(lock).since()).isAfterOrEqualTo(hold.time("expiresAt"));
        alice.renewLease(lease).expect(410, "ended");
        alice.release(hold.token()).expect(410, "ended");
        alice.acquire(uniqueName(), "lease", lease).expect(410, "ended");
    }

    @Test
    void aWaitEndsWithItsLease() {
        alice.hold(lock);
        bob.acquire(lock, "lease", bob.newLease(2_000), "waitMs", Caller.LONG_WAIT_MS)
                .expect(410, "ended");
    }

    @Test
    void deletingALeaseHandsItsLocksOn() {
        String lease = alice.newLease(LONG_MS);
        Reply hold = alice.hold(lock, "lease", lease);
        CompletableFuture<Reply> waiter = bob.startWaiting(lock);
        alice.rest().delete("leases/" + lease).expect(204);
        alice.validate(hold.token(), lock).expect(409, "not-held");
        waiter.join().expect(200);
        alice.renewLease(lease).expect(410, "ended");
    }

    @Test
    void aLeaseBelongsToItsClient() {
        String lease = alice.newLease(LONG_MS);
        bob.acquire(lock, "lease", lease).expect(403, "wrong-client");
        bob.renewLease(lease).expect(403, "wrong-client");
        bob.rest().get("leases/" + lease + "/events").expect(403, "wrong-client");
        admin.rest().delete("leases/" + lease).expect(403, "wrong-client");
        alice.renewLease(lease).expect(200);
    }

    @Test
    void aLeaseThatNeverWasCountsAsEnded() {
        for (String lease : new String[] {"0", "nonsense", "99999999999999999999999"}) {
            alice.acquire(lock, "lease", lease).expect(410, "ended");
            alice.renewLease(lease).expect(410, "ended");
            alice.rest().get("leases/" + lease + "/events").expect(410, "ended");
        }
    }

    @Test
    void keepingOneSequencerAliveDoesNotExtendItsLease() {
        Reply hold = alice.hold(lock, "lease", alice.newLease(60_000));
        assertThat(alice.keepAlive(hold.token()).expect(200).time("expiresAt")).isEqualTo(hold.time("expiresAt"));
    }

    @Test
    void aRenewalDoesNotCoverAnEvictedHolder() {
        String lease = alice.newLease(ROOMY_MS);
        Reply hold = alice.hold(lock, "lease", lease, "claimId", "c");
        Reply other = alice.hold(uniqueName(), "lease", lease);
        admin.evict(lock).expect(200);
        assertThat(LeaseInfo.read(alice.renewLease(lease).expect(200).json()).uncovered())
                .extracting(Uncovered::lock, Uncovered::claimId, Uncovered::reason)
                .containsExactly(tuple(lock, "c", "evicted"));

        CompletableFuture<Reply> waiter = bob.startWaiting(lock);
        eventually().until(() -> alice.renewLease(lease).expect(200) != null && waiter.isDone());
        assertThat(bob.holderOf(lock).since()).isAfterOrEqualTo(hold.time("expiresAt"));
        alice.finish(other);
    }
}
