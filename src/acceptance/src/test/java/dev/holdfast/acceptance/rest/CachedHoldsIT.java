package dev.holdfast.acceptance.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.testkit.EventStream;
import dev.holdfast.testkit.Reply;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/** A cached holder has one second to answer a recall, so these tests have the machine to themselves. */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class CachedHoldsIT extends RestTest {
    private final String lease = alice.newLease(LONG_MS);
    private final Reply cached = alice.hold(lock, "lease", lease, "cached", true);

    @Test
    void aTryRecallsAnIdleCachedLockAndGetsIt() {
        assertThat(bob.holderOf(lock).cached()).isTrue();
        try (EventStream events = alice.listen(lease)) {
            CompletableFuture<Reply> attempt = bob.rest().postAsync("acquire", "lock", lock);
            alice.release(events.next("recalled").string("token")).expect(200);
            assertThat(attempt.join().expect(200).fence()).isGreaterThan(cached.fence());
        }
    }

    @Test
    void aTryIsBusyIfTheCachedLockIsInUse() {
        try (EventStream events = alice.listen(lease)) {
            CompletableFuture<Reply> attempt = bob.rest().postAsync("acquire", "lock", lock);
            Reply answer =
                    alice.rest().post("in-use", "token", events.next("recalled").string("token"));
            assertThat(answer.expect(200).flag("inUse")).isTrue();
            assertThat(attempt.join().expect(409, "busy").string("reason")).isEqualTo("held");
        }
        assertThat(alice.inspect(lock).queue()).isEmpty();
        alice.finish(cached);
    }

    @Test
    void aTryIsBusyOnceTheHolderHasBeenSilentForASecond() {
        Instant sent = Instant.now();
        assertThat(bob.whyBusy(lock)).isEqualTo("held");
        assertThat(Instant.now()).isAfter(sent.plusMillis(999));
        assertThat(alice.inspect(lock).queue()).isEmpty();
        alice.validate(cached.token(), lock).expect(200);
    }

    @Test
    void aWaiterOutlastsAHolderThatIsInUse() {
        CompletableFuture<Reply> waiter = bob.startWaiting(lock);
        alice.rest().post("in-use", "token", cached.token()).expect(200);
        assertThat(alice.inspect(lock).queue()).hasSize(1);
        alice.finish(cached);
        waiter.join().expect(200);
    }
}
