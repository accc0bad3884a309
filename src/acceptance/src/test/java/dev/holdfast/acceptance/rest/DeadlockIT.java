package dev.holdfast.acceptance.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.protocol.CycleStep;
import dev.holdfast.testkit.Reply;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class DeadlockIT extends RestTest {
    /** Well past the second within which a deadlock is found. */
    private static final long NO_ALARM_MS = 2_500;

    private final String a = lock + "/a";
    private final String b = lock + "/b";
    private final String c = lock + "/c";
    /** An owner is one thread across all locks, so tests that run together must not share one. */
    private final String owner = uniqueName();

    @Test
    void theYoungestWaiterOfACycleIsRefusedAndTheOthersGoOn() {
        alice.hold(a, "owner", owner);
        Reply bobs = bob.hold(b, "owner", owner);
        Reply carols = carol.hold(c, "owner", owner);
        CompletableFuture<Reply> aliceWaits = blockOn(alice, b);
        CompletableFuture<Reply> bobWaits = blockOn(bob, c);

        assertThat(cycle(blockOn(carol, a)))
                .containsExactly(
                        new CycleStep("carol", owner, a),
                        new CycleStep("alice", owner, b),
                        new CycleStep("bob", owner, c));
        assertThat(carol.inspect(a).queue()).isEmpty();

        carol.finish(carols);
        bobWaits.join().expect(200);
        bob.finish(bobs);
        aliceWaits.join().expect(200);
    }

    @Test
    void anOwnerThatWaitsForItselfIsRefused() {
        alice.hold(a, "owner", owner);
        assertThat(cycle(blockOn(alice, a))).containsExactly(new CycleStep("alice", owner, a));
    }

    @Test
    void anUpgradeFromSharedIsRefused() {
        alice.hold(a, "owner", owner, "mode", "shared");
        bob.hold(a, "owner", owner, "mode", "shared");
        assertThat(cycle(blockOn(alice, a))).containsExactly(new CycleStep("alice", owner, a));
    }

    @Test
    void aCycleThroughACallForSeveralLocksIsFound() {
        alice.hold(a, "owner", owner);
        bob.hold(b, "owner", owner);
        var unused = blockOn(alice, b);
        CompletableFuture<Reply> group =
                bob.startWaitingOn(a, "locks", List.of(c, a), "owner", owner, "detectDeadlock", true);
        assertThat(cycle(group)).hasSize(2);
        carol.hold(c);
    }

    @Test
    void aWaiterThatMadeNoPromiseRaisesNoAlarm() {
        alice.hold(a, "owner", owner);
        bob.hold(b, "owner", owner);
        var unused = alice.startWaiting(b, "owner", owner);
        timesOut(bob, a);
    }

    @Test
    void anotherOwnerOfTheSameClientRaisesNoAlarm() {
        alice.hold(a, "owner", owner + "/other-thread");
        timesOut(alice, a);
    }

    @Test
    void aPermitThatABystanderWillReturnRaisesNoAlarm() {
        alice.create(a, "permits", 2);
        alice.hold(a, "owner", owner);
        carol.hold(a, "owner", owner);
        bob.hold(b, "owner", owner);
        var unused = blockOn(alice, b);
        timesOut(bob, a);
    }

    private CompletableFuture<Reply> blockOn(Caller caller, String name) {
        return caller.startWaiting(name, "owner", owner, "detectDeadlock", true);
    }

    private void timesOut(Caller caller, String name) {
        caller.acquire(name, "owner", owner, "detectDeadlock", true, "waitMs", NO_ALARM_MS)
                .expect(409, "busy");
    }

    private static List<CycleStep> cycle(CompletableFuture<Reply> wait) {
        return wait.join().expect(409, "deadlock").json().objects("cycle", CycleStep::read);
    }
}
