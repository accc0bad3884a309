package dev.holdfast.acceptance.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.acceptance.Transcript;
import dev.holdfast.testkit.Sql;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the examples in the manual. The encrypted one needs other settings, so {@code StrictNodeIT} runs it. */
class DocsIT extends RestTest {
    static Stream<Transcript> examples() throws IOException {
        return Stream.concat(Transcript.in("rest-api.md").stream(), Transcript.in("lock-modes.md").stream())
                .filter(example -> !example.isEncrypted());
    }

    @ParameterizedTest
    @MethodSource("examples")
    @ResourceLock("signing key")
    void theExampleWorks(Transcript example) {
        try (Sql sql = sql()) {
            example.play(client -> client.equals("admin") ? admin.rest() : as(client), sql, body -> body);
        }
    }

    @Test
    void eachLockModeHasAnExample() throws IOException {
        assertThat(Transcript.in("lock-modes.md").stream()
                        .map(Transcript::heading)
                        .distinct())
                .containsExactlyElementsOf(Transcript.headingsOf("lock-modes.md"));
    }
}
