package dev.holdfast.acceptance.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.testkit.Reply;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Policies from the jars that {@code TestPolicies} installs. */
class PoliciesIT extends RestTest {
    @Test
    void aPolicyFromAJarDecidesWhoIsNext() {
        alice.create(lock, "policy", "newest-first");
        Reply hold = alice.hold(lock);
        CompletableFuture<Reply> older = bob.startWaiting(lock);
        CompletableFuture<Reply> newer = carol.startWaiting(lock);
        alice.finish(hold);
        assertThat(alice.holderOf(lock).clientId()).isEqualTo("carol");
        carol.finish(newer.join());
        older.join().expect(200);
    }

    @Test
    void fairShareTakesTurnsAmongClients() {
        alice.create(lock, "policy", "fair-share");
        Reply hold = alice.hold(lock);
        List<CompletableFuture<Reply>> alices = List.of(alice.startWaiting(lock), alice.startWaiting(lock));
        List<CompletableFuture<Reply>> bobs = List.of(bob.startWaiting(lock), bob.startWaiting(lock));
        for (int turn = 0; turn < 2; turn++) {
            alice.finish(hold);
            assertThat(alice.holderOf(lock).clientId()).isEqualTo("bob");
            bob.finish(bobs.get(turn).join());
            assertThat(alice.holderOf(lock).clientId()).isEqualTo("alice");
            hold = alices.get(turn).join();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"throws", "recurses", "null", "invents", "picks-holder", "clears-line"})
    void aBrokenPolicyBreaksNeitherExclusionNorTheLine(String fault) throws Exception {
        alice.create(lock, "policy", "broken-" + fault);
        Resource resource = new Resource();
        inParallel(3, thread -> {
            for (int round = 0; round < 3; round++) {
                Reply hold = alice.holdWhenFree(lock);
                resource.use(alice, hold);
                alice.finish(hold);
            }
        });
        Reply reader = alice.hold(lock, "mode", "shared");
        bob.acquire(lock).expect(409, "busy");
        alice.finish(reader);
    }

    @Test
    void anUnknownNameGetsTheKnownOnes() {
        assertThat(alice.rest()
                        .putLock(lock, "policy", "lottery")
                        .expect(400, "invalid")
                        .string("detail"))
                .contains("lottery", "fifo", "slim", "fair-share", "newest-first");
    }
}
