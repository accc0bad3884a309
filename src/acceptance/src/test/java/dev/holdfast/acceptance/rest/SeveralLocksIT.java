package dev.holdfast.acceptance.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.protocol.JsonObject;
import dev.holdfast.testkit.Reply;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SeveralLocksIT extends RestTest {
    private final String a = lock + "/a";
    private final String b = lock + "/b";

    @Test
    void eachLockGetsItsOwnGrantInTheOrderNamed() {
        List<JsonObject> grants = holdAll(List.of(b, a), "c");
        assertThat(grants).extracting(grant -> grant.string("lock")).containsExactly(b, a);
        assertThat(holdAll(List.of(b, a), "c"))
                .extracting(grant -> grant.number("fence"))
                .containsExactly(grants.get(0).number("fence"), grants.get(1).number("fence"));
        alice.release(grants.get(0).string("token")).expect(200);
        bob.hold(b);
        assertThat(bob.whyBusy(a)).isEqualTo("held");
    }

    @Test
    void ifOneIsBusyNoneIsTaken() {
        bob.hold(b);
        for (int waitMs : new int[] {0, 300}) {
            Reply busy = alice.rest().post("acquire", "locks", List.of(a, b), "waitMs", waitMs);
            assertThat(busy.expect(409, "busy").string("lock")).isEqualTo(b);
            assertThat(alice.inspect(b).queue()).isEmpty();
            carol.finish(carol.hold(a));
        }
    }

    @Test
    void aWaitingCallHoldsNoneUntilItCanHoldAll() {
        Reply first = bob.hold(a);
        Reply second = carol.hold(b);
        CompletableFuture<Reply> waiter = alice.startWaitingOn(a, "locks", List.of(a, b));
        bob.finish(first);
        assertThat(alice.inspect(a).holders()).isEmpty();
        assertThat(bob.whyBusy(a)).isEqualTo("reserved");
        carol.finish(second);
        assertThat(waiter.join().expect(200).objects("grants")).hasSize(2);
    }

    @Test
    void aWaitingCallIsGrantedWhenTheHoldersExpire() {
        bob.hold(a, "ttlMs", SHORT_MS);
        carol.hold(b, "ttlMs", 2_000);
        assertThat(holdAll(List.of(a, b), "c")).hasSize(2);
    }

    @Test
    void callsNeverDeadlockInWhateverOrderTheyNameTheLocks() throws Exception {
        alice.create(lock + "/0", "policy", "slim");
        Set<String> inside = ConcurrentHashMap.newKeySet();
        inParallel(6, thread -> {
            Random random = new Random(thread);
            for (int round = 0; round < 6; round++) {
                List<String> names = new ArrayList<>(names(4));
                Collections.shuffle(names, random);
                List<String> wanted = names.subList(0, 2 + random.nextInt(2));
                List<JsonObject> grants = holdAll(wanted, thread + "/" + round);
                wanted.forEach(name -> assertThat(inside.add(name)).isTrue());
                for (JsonObject grant : grants) {
                    inside.remove(grant.string("lock"));
                    alice.release(grant.string("token")).expect(200);
                }
            }
        });
    }

    @Test
    void aCallMayNameAHundredLocksAndNoMore() {
        assertThat(alice.rest()
                        .post("acquire", "locks", names(101))
                        .expect(400, "invalid")
                        .string("detail"))
                .contains("locks", "100");
        assertThat(holdAll(names(100), "c")).hasSize(100);
    }

    private List<String> names(int count) {
        return IntStream.range(0, count).mapToObj(i -> lock + "/" + i).toList();
    }

    private List<JsonObject> holdAll(List<String> names, String claimId) {
        Reply reply = alice.rest().post("acquire", "locks", names, "claimId", claimId, "waitMs", Caller.LONG_WAIT_MS);
        assertThat(reply.expect(200).flag("granted")).isTrue();
        return reply.objects("grants");
    }
}
