package dev.holdfast.acceptance.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.protocol.LineEntry;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Sql;
import dev.holdfast.testkit.TcpProxy;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** G1 to G9 of docs/guarantees.md on one node. Those that need a crash are in {@code CrashIT} too. */
class GuaranteesIT extends RestTest {
    @ParameterizedTest
    @ValueSource(strings = {"fifo", "slim"})
    void g1HoldersNeverOverlapThoughTheyShareOneIdentity(String policy) throws Exception {
        alice.create(lock, "policy", policy);
        Resource resource = new Resource();
        inParallel(6, thread -> {
            for (int round = 0; round < 8; round++) {
                Reply hold = alice.holdWhenFree(lock, "owner", "same-host");
                resource.use(alice, hold);
                alice.finish(hold);
            }
        });
        assertThat(resource.uses()).isEqualTo(48);
    }

    @Test
    void g1AClientsIdentityAloneNeverExtendsItsHold() {
        Reply hold = alice.hold(lock, "owner", "host");
        assertThat(alice.whyBusy(lock, "owner", "host", "ttlMs", LONG_MS)).isEqualTo("held");
        assertThat(alice.holderOf(lock).expiresAt()).isEqualTo(hold.time("expiresAt"));
    }

    @Test
    void g2FencesRiseThroughReleaseExpiryEvictionAndDeletion() {
        Reply released = alice.hold(lock);
        alice.finish(released);
        Reply expired = alice.hold(lock, "ttlMs", SHORT_MS);
        Reply evicted = bob.holdWhenFree(lock);
        admin.evict(lock, "now", true).expect(200);
        Reply beforeDeletion = alice.hold(lock);
        alice.finish(beforeDeletion);
        admin.delete(lock).expect(204);
        Reply afterDeletion = bob.hold(lock);

        assertThat(List.of(released, expired, evicted, beforeDeletion, afterDeletion).stream()
                        .map(Reply::fence))
                .isSorted()
                .doesNotHaveDuplicates()
                .allMatch(fence -> fence > 0 && fence < 1L << 53);
    }

    @Test
    void g3ASuccessIsCommittedBeforeItIsAnswered() {
        String fences = "SELECT fence FROM holdfast.holders WHERE lock_name = ?";
        try (Sql sql = sql()) {
            for (int round = 0; round < 20; round++) {
                Reply hold = alice.hold(lock);
                assertThat(sql.column(fences, lock)).containsExactly(Long.toString(hold.fence()));
                alice.finish(hold);
                assertThat(sql.column(fences, lock)).isEmpty();
            }
        }
    }

    @Test
    void g4GrantsFollowSequencerNumbers() {
        Reply hold = alice.hold(lock);
        List<CompletableFuture<Reply>> waiters =
                IntStream.range(0, 8).mapToObj(i -> alice.startWaiting(lock)).toList();
        for (CompletableFuture<Reply> waiter : waiters) {
            long next = hold.number("sequencer") + 1;
            alice.finish(hold);
            assertThat(alice.holderOf(lock).sequencer()).isEqualTo(next);
            hold = waiter.join().expect(200);
        }
    }

    @Test
    void g4NotEvenATryJumpsTheLine() {
        Reply head = alice.enqueue(lock);
        Reply second = bob.enqueue(lock);
        assertThat(carol.whyBusy(lock)).isEqualTo("reserved");
        assertThat(bob.lockWith(second.token()).expect(409, "busy").string("reason"))
                .isEqualTo("reserved");
        alice.lockWith(head.token()).expect(200);
    }

    @Test
    void g5ManyDeadPlacesCostOneLease() {
        Instant lastExpiry = Instant.now();
        for (int i = 0; i < 30; i++) {
            lastExpiry = alice.enqueue(lock, "ttlMs", 2_000).time("expiresAt");
        }
        bob.holdWhenFree(lock);
        // One lease each would be a minute.
        assertThat(bob.holderOf(lock).since()).isBetween(lastExpiry, lastExpiry.plusSeconds(20));
    }

    @Test
    void g5ManyDeadWaitersCostOneWaitAndOneLease() {
        Reply hold = alice.hold(lock);
        try (TcpProxy proxy = proxy()) {
            for (int i = 0; i < 30; i++) {
                var unused = through(proxy, carol)
                        .rest()
                        .postAsync("acquire", "lock", lock, "ttlMs", 2_000, "waitMs", 3_000);
            }
            eventually().until(() -> alice.inspect(lock).nextSequencer() == hold.number("sequencer") + 31);
        }
        Instant died = Instant.now();
        alice.finish(hold);
        bob.holdWhenFree(lock);
        // One lease each would be a minute.
        assertThat(bob.holderOf(lock).since()).isBefore(died.plusSeconds(25));
    }

    @ParameterizedTest
    @ValueSource(strings = {"expiry", "release", "revoke"})
    void g6EndedIsEnded(String ending) {
        Reply hold = alice.hold(lock, "ttlMs", ending.equals("expiry") ? SHORT_MS : LONG_MS);
        if (ending.equals("expiry")) {
            awaitPast(hold.time("expiresAt"));
        } else {
            alice.rest().post(ending, "token", hold.token()).expect(200);
        }
        alice.keepAlive(hold.token()).expect(410, "ended");
        alice.lockWith(hold.token()).expect(410, "ended");
        alice.release(hold.token()).expect(410, "ended");
        alice.revoke(hold.token()).expect(410, "ended");
        assertThat(alice.validate(hold.token(), lock).expect(409).flag("valid")).isFalse();
        assertThat(alice.inspect(lock).holders()).isEmpty();
    }

    @Test
    void g6AnExpiredPlaceIsNeverGranted() {
        Reply place = alice.enqueue(lock, "ttlMs", SHORT_MS);
        awaitPast(place.time("expiresAt"));
        alice.lockWith(place.token()).expect(410, "ended");
    }

    @Test
    void g7ValidForMsIncludesTheWaitAndNeverOutlastsTheStoredExpiry() {
        alice.hold(lock, "ttlMs", ROOMY_MS);
        Instant sent = Instant.now();
        CompletableFuture<Reply> waiter = bob.startWaiting(lock, "ttlMs", LONG_MS, "claimId", "c");
        Instant inLine = Instant.now();
        Reply grant = waiter.join().expect(200);
        LineEntry holder = bob.holderOf(lock);

        assertThat(grant.time("expiresAt")).isEqualTo(holder.since().plusMillis(LONG_MS));
        assertThat(sent.plusMillis(grant.number("validForMs")))
                .isBefore(holder.expiresAt().plusMillis(1));
        assertThat(inLine.plusMillis(grant.number("validForMs")))
                .isAfter(holder.expiresAt().minusMillis(500));

        Instant sentAgain = Instant.now();
        Reply retry = bob.hold(lock, "ttlMs", LONG_MS, "claimId", "c");
        assertThat(sentAgain.plusMillis(retry.number("validForMs")))
                .isBefore(retry.time("expiresAt").plusMillis(1));
    }

    @Test
    void g8RepeatingACallWhoseReplyWasLostIsSafe() {
        try (TcpProxy proxy = proxy()) {
            Caller unlucky = through(proxy, alice);

            loseReply(proxy, () -> unlucky.acquire(lock, "claimId", "c"));
            LineEntry unseen = alice.holderOf(lock);
            Reply hold = unlucky.hold(lock, "claimId", "c");
            assertThat(hold.number("sequencer")).isEqualTo(unseen.sequencer());
            assertThat(hold.fence()).isEqualTo(unseen.fence());

            loseReply(proxy, () -> unlucky.keepAlive(hold.token()));
            Reply renewed = unlucky.keepAlive(hold.token()).expect(200);
            String newest = unlucky.keepAlive(renewed.token()).expect(200).token();

            loseReply(proxy, () -> unlucky.release(newest));
            unlucky.release(newest).expect(410, "ended");
            assertThat(alice.inspect(lock).nextSequencer()).isEqualTo(unseen.sequencer() + 1);
            bob.hold(lock);
        }
    }

    @Test
    void g8RepeatingAnEnqueueKeepsOnePlace() {
        try (TcpProxy proxy = proxy()) {
            loseReply(proxy, () -> through(proxy, alice).enqueue(lock, "claimId", "c"));
            Reply place = alice.enqueue(lock, "claimId", "c");
            assertThat(alice.inspect(lock).queue())
                    .extracting(LineEntry::sequencer)
                    .containsExactly(place.number("sequencer"));
        }
    }

    private static void loseReply(TcpProxy proxy, Runnable call) {
        CompletableFuture<String> dropped = proxy.dropNextReply(request -> true);
        assertThatThrownBy(call::run).isInstanceOf(UncheckedIOException.class);
        assertThat(dropped).isDone();
    }

    @Test
    void g9ARowThatSomeoneKeepsLockedStallsNeitherOtherLocksNorRenewals() {
        String lease = alice.newLease(LONG_MS);
        Reply stuckHold = alice.hold(lock, "lease", lease);
        String other = uniqueName();
        try (Sql sql = sql()) {
            sql.run("BEGIN");
            assertThat(sql.run("SELECT 1 FROM holdfast.lock WHERE name = ? FOR UPDATE", lock))
                    .hasSize(1);
            List<CompletableFuture<Reply>> stuck = new ArrayList<>();
            for (int i = 0; i < 40; i++) {
                stuck.add(bob.rest().postAsync("sequencers", "lock", lock));
            }

            Reply hold = alice.hold(other);
            alice.keepAlive(hold.token()).expect(200);
            alice.renewLease(lease).expect(200);
            alice.finish(hold);
            assertThat(stuck).noneMatch(CompletableFuture::isDone);

            assertThat(stuck)
                    .allSatisfy(call -> assertThat(
                                    call.join().expect(503, "unavailable").header("Retry-After"))
                            .matches("\\d+"));
            sql.run("ROLLBACK");
        }
        alice.finish(stuckHold);
    }
}
