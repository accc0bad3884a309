package dev.holdfast.acceptance.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.launcher.Ports;
import dev.holdfast.testkit.Shell;
import dev.holdfast.testkit.TcpProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConnectionIT extends CommandTest {
    private final String nowhere = "http://127.0.0.1:" + Ports.free();

    @Test
    void anUnreachableServiceIsNamed() {
        assertThat(alice.holdfast("-u", nowhere, "run", name, "--", "true").expectError(69))
                .contains(nowhere);
    }

    @Test
    void aSilentServiceDoesNotHangTheCommand() {
        try (TcpProxy proxy = proxy()) {
            proxy.goSilent();
            alice.with("HOLDFAST_URL", proxy.url()).holdfast("list").expectError(69);
        }
    }

    @Test
    void movesOnToTheNextUrl() {
        alice.with("HOLDFAST_URL", nowhere + ", " + url() + "/\r\n")
                .with("HOLDFAST_AUTH", "Bearer " + bearer("alice") + "\r\n")
                .holdfast("acquire", name)
                .expect(0);
    }

    @Test
    void aRefusedTokenIsOneLineThatDoesNotShowIt() {
        String forged = bearer("alice") + "x";

        assertThat(alice.with("HOLDFAST_AUTH", forged).holdfast("list").expectError(77))
                .doesNotContain(forged);
    }

    @Test
    void theAuthCommandRunsAgainAfterARefusal() throws IOException {
        Files.writeString(directory.resolve("current"), "stale\n");
        Files.writeString(directory.resolve("fresh"), bearer("carol") + "\n");
        Shell carol = alice.with("HOLDFAST_AUTH", "");

        carol.with("HOLDFAST_AUTH_COMMAND", "cat current; cp fresh current")
                .holdfast("acquire", name)
                .expect(0);

        assertThat(lock().holders().get(0).clientId()).isEqualTo("carol");
        assertThat(carol.with("HOLDFAST_AUTH_COMMAND", "exit 3")
                        .holdfast("list")
                        .expectError(77))
                .contains("HOLDFAST_AUTH_COMMAND", "3");
    }

    @Test
    void badInputIsOneLineThatNamesTheCause() {
        assertThat(alice.holdfast("acquire", name, "--ttl", "5").expectError(2)).contains("--ttl", "30s");
        assertThat(alice.holdfast("run", name, "--ttl", "10ms", "--", "true").expectError(2))
                .contains("--ttl", "1s");
        assertThat(alice.holdfast("acquire", "a\tb").expectError(2)).contains("control character");
        assertThat(alice.holdfast("list", "-u", "localhost:8080").expectError(2))
                .contains("http");
        assertThat(alice.holdfast("aquire", name).expectError(2)).contains("aquire", "acquire");
        assertThat(alice.holdfast("auth", "me", "--role", "boss").expectError(2))
                .contains("boss", "holdfast-admin");
    }

    @Test
    void helpAndCompletionKnowTheCommands() {
        assertThat(alice.holdfast("help").expect(0).out()).contains("serve", "who-has", "campaign");
        assertThat(alice.holdfast("help", "run").expect(0).out()).contains("--min-hold");

        String complete = """
                source <(./holdfast completion)
                COMP_WORDS=(holdfast run --min); COMP_CWORD=2; COMP_LINE='holdfast run --min'
                _complete_holdfast; echo "${COMPREPLY[@]}"
                """;
        assertThat(alice.start(List.of("bash", "-c", complete)).expect(0).out()).isEqualTo("--min-hold\n");
    }
}
