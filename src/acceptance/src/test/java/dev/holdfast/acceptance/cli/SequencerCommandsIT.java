package dev.holdfast.acceptance.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.protocol.JsonObject;
import dev.holdfast.testkit.Job;
import java.util.List;
import org.junit.jupiter.api.Test;

class SequencerCommandsIT extends CommandTest {
    @Test
    void aPlaceBecomesAHoldAndIsReleasedWithNoPasting() {
        String bobs = bobAcquires().expect(200).token();
        assertThat(alice.holdfast("enqueue", name).expect(0).out()).contains("number 1 in line");
        // Each renews the confirmation code, so the third works only if the new tokens were saved.
        assertThat(alice.holdfast("lock", name).expectError(75)).contains("bob");
        alice.holdfast("lock", name).expect(75);
        as("bob").post("release", "token", bobs).expect(200);

        long fence = json(alice.holdfast("lock", name, "--json")).number("fence");
        assertThat(alice.holdfast("keep-alive", name, "--ttl", "1H30m")
                        .expect(0)
                        .out())
                .contains("" + fence, "1h30m");
        alice.holdfast("unlock", name).expect(0);

        assertThat(lock().holders()).isEmpty();
        assertThat(alice.holdfast("unlock", name).expectError(2)).contains("--token");
    }

    @Test
    void aLiveTokenIsNeverSavedOverButAnEndedOneIs() {
        String first = json(alice.holdfast("acquire", name, "--json")).string("token");
        Job second = alice.holdfast("enqueue", name).expect(0);
        assertThat(second.err()).contains("not saved");
        alice.holdfast("validate", name).expect(0);

        String printed = second.out().lines().toList().get(1);
        alice.holdfast("revoke", "--token", "-").input(printed + "\r\n").expect(0);
        as("alice").post("release", "token", first).expect(200);
        assertThat(alice.holdfast("keep-alive", name).expectError(76)).isNotEmpty();

        assertThat(alice.holdfast("acquire", name).expect(0).err()).isEmpty();
        alice.holdfast("validate", name).expect(0);
    }

    @Test
    void eachOwnerHasItsOwnSavedToken() {
        alice.holdfast("acquire", name, "--shared", "--owner", "a").expect(0);
        alice.holdfast("acquire", name, "--shared", "--owner", "b").expect(0);

        alice.holdfast("unlock", name, "--owner", "a").expect(0);

        assertThat(lock().holders()).singleElement().matches(holder -> "b".equals(holder.owner()));
    }

    @Test
    void severalLocksAreTakenAllOrNone() {
        String other = uniqueName();
        String bobs = bobAcquires().expect(200).token();
        JsonObject busy = JsonObject.parse(
                alice.holdfast("acquire", other, name, "--json").expect(75).out());
        assertThat(busy.string("code")).isEqualTo("busy");

        Job waiting = alice.holdfast("acquire", other, name, "--wait", "1m", "--json");
        awaitQueue(1);
        as("bob").post("release", "token", bobs).expect(200);

        assertThat(json(waiting).objects("grants")).hasSize(2);
        alice.holdfast("unlock", name, other).expect(0);
        as("bob").post("acquire", "locks", List.of(name, other)).expect(200);
    }

    @Test
    void anInterruptedWaitLeavesNoPlace() {
        bobAcquires().expect(200);
        Job waiting = alice.holdfast("acquire", name, "--wait", "5m");
        awaitQueue(1);

        waiting.signal("TERM").expect(143);

        assertThat(lock().queue()).isEmpty();
    }

    @Test
    void validateSaysNoWithTheReason() {
        String bobs = bobAcquires().expect(200).token();

        alice.holdfast("validate", name, "--token", bobs, "--client", "bob").expect(0);
        assertThat(alice.holdfast("validate", name, "--token", bobs).expectError(1))
                .contains("wrong-client");
        alice.holdfast("unlock", name, "--token", bobs).expectError(77);
        assertThat(alice.holdfast("unlock", "another", "--token", bobs).expectError(2))
                .contains(name);
    }
}
