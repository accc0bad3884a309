package dev.holdfast.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives a command its process id before it begins. A shell waits under that id for a latch process to end, and then
 * becomes the command. If this JVM is frozen or killed before it opens the gate, the command does not begin.
 */
final class StartGate {
    /** The input also ends if this JVM dies. The sleep then keeps the gate shut until the JVM is seen to be gone. */
    private static final String LATCH = "read -r opened || sleep 5";

    /** It sets no variable, since the command would inherit the change. */
    private static final String WAIT_AND_BEGIN = """
            while kill -0 "$1" 2>/dev/null; do PATH=/usr/bin:/bin:$PATH sleep 0.002; done
            kill -0 "$2" 2>/dev/null || exit
            shift 2
            exec "$@"
            """;

    private final Process latch = Programs.startHelper(LATCH, "holdfast-latch");

    StartGate() throws IOException {}

    /** Changes the builder, so that its command waits for {@link #open}. */
    ProcessBuilder holdBack(ProcessBuilder builder) {
        List<String> words = new ArrayList<>(List.of("/bin/sh", "-c", WAIT_AND_BEGIN, "holdfast"));
        words.add(Long.toString(latch.pid()));
        words.add(Long.toString(ProcessHandle.current().pid()));
        words.addAll(builder.command());
        return builder.command(words);
    }

    /** A latch that somebody has killed is open already, so the stream's errors can go unread. */
    void open() {
        new PrintStream(latch.getOutputStream(), true, UTF_8).println();
    }
}
