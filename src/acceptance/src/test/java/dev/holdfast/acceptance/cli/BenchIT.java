package dev.holdfast.acceptance.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.protocol.JsonObject;
import dev.holdfast.testkit.Shell;
import java.util.List;
import org.junit.jupiter.api.Test;

class BenchIT extends CommandTest {
    @Test
    void measuresWithinAPrefixAndLeavesNothingHeld() {
        String prefix = name + "/";
        Shell limited = alice.with("HOLDFAST_AUTH", bearer("alice", "holdfast-lock:" + prefix));

        List<JsonObject> figures = limited.sh(
                        "\"$@\" bench hot-lock REST-hot-lock mix --prefix \"$NAME/\" --ttl 2s --warm-up 0 --time 1s --json")
                .expect(0)
                .out()
                .lines()
                .map(JsonObject::parse)
                .toList();

        assertThat(figures)
                .map(figure -> figure.string("workload") + ", " + figure.string("through"))
                .containsExactly(
                        "hot-lock, default client", "hot-lock, caching off", "rest-hot-lock, REST", "mix, REST");
        assertThat(figures).allMatch(figure -> figure.number("perSecond") > 0);
        assertThat(admin().get("locks", "prefix", prefix, "state", "locked")
                        .json()
                        .objects("locks"))
                .isEmpty();
    }

    @Test
    void mistakesAreNamedBeforeAnyLoad() {
        assertThat(alice.holdfast("bench", "hot").expectError(2)).contains("\"hot\"", "hot-lock");
        assertThat(alice.holdfast("bench", "mix", "--ttl", "10ms").expectError(2))
                .contains("--ttl");
        alice.with("HOLDFAST_AUTH", bearer("alice", "holdfast-read"))
                .holdfast("bench")
                .expectError(77);
    }
}
