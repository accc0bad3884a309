package dev.holdfast.acceptance.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.protocol.LockSettings;
import dev.holdfast.testkit.Job;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LockCommandsIT extends CommandTest {
    @Test
    void createsInspectsEvictsAndDestroys() {
        alice.sh("\"$@\" create $NAME --policy slim --permits 2 --lock-delay 1s --max-hold 1h --recall-grace 5m")
                .expect(0);
        assertThat(lock().settings()).isEqualTo(new LockSettings("slim", 2L, 1_000L, 3_600_000L, 300_000L));
        long fence = bobAcquires().expect(200).fence();

        assertThat(alice.holdfast("who-has", name).expect(0).out()).contains("bob", "host-b", "nightly", "" + fence);
        assertThat(alice.holdfast("next", name).expect(0).out()).isEqualTo(lock().nextSequencer() + "\n");
        alice.holdfast("destroy", name).expectError(1);
        alice.holdfast("evict", name).expectError(77);
        operator().holdfast("evict", name, "--now").expect(0);
        assertThat(alice.holdfast("history", name).expect(0).out()).contains("bob", "evicted by operator");

        eventually().until(() -> lock().delayedUntil() == null);
        alice.holdfast("destroy", name).expect(0);
        assertThat(alice.holdfast("who-has", name).expectError(1)).contains("no lock");
    }

    @Test
    void listsMoreThanOnePage() {
        for (int batch = 0; batch < 11; batch++) {
            List<String> names = IntStream.range(batch * 100, batch * 100 + 100)
                    .mapToObj(number -> "%s/%04d".formatted(name, number))
                    .toList();
            as("bob").post("acquire", "locks", names).expect(200);
        }

        List<String> lines = alice.holdfast("list", name, "--state", "LOCKED", "--limit", "1050")
                .expect(0)
                .out()
                .lines()
                .toList();

        assertThat(lines).hasSize(1 + 1050).last().asString().startsWith(name + "/1049");
    }

    @Test
    void aNoteCannotControlTheTerminal() {
        as("bob").post("acquire", "lock", name, "note", "a\033[2Jb\nc").expect(200);

        assertThat(alice.holdfast("who-has", name).expect(0).out()).contains("a\\u001B[2Jb\\u000Ac");
    }

    @Test
    void watchPrintsEachChangeOfHolder() {
        Job watch = alice.holdfast("watch", name).awaitOut("unlocked");

        watch.awaitOut("" + bobAcquires().expect(200).fence());
    }

    @Test
    void aLiveTokenOutlastsAKeyRotation() {
        String token = bobAcquires().expect(200).token();

        assertThat(json(operator().holdfast("rotate-key", "--json")).string("kid"))
                .isNotEmpty();

        as("bob").post("release", "token", token).expect(200);
    }

    @Test
    void candidatesLeadInTurn() {
        alice.holdfast("observe", name, "--once").expectError(1);
        Job observer = alice.holdfast("observe", name);
        Job first = alice.holdfast("campaign", name, "--owner", "a", "--note", "node-a:9000")
                .awaitOut("Leading");
        observer.awaitOut("node-a:9000");
        Job second = alice.holdfast("campaign", name, "--owner", "b", "--note", "node-b:9000");
        awaitQueue(1);
        assertThat(second.out()).isEmpty();

        alice.holdfast("resign", name, "--owner", "a").expect(0);

        first.expect(0);
        second.awaitOut("Leading");
        observer.awaitOut("node-b:9000");
        second.signal("TERM").expect(0);
        assertThat(lock().holders()).isEmpty();
    }
}
