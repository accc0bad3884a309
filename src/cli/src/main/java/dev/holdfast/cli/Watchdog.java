package dev.holdfast.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The JVM's end of {@code watchdog.sh}, the process that ends a command's whole family even if this JVM cannot. */
final class Watchdog {
    private static final long TICK_MS = 100;

    private final String mark =
            "HOLDFAST_RUN_" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    private Process shell = spawn();
    private @Nullable Process command;

    Watchdog() throws IOException {}

    private Process spawn() throws IOException {
        String script;
        try (InputStream in = Objects.requireNonNull(Watchdog.class.getResourceAsStream("watchdog.sh"))) {
            script = new String(in.readAllBytes(), UTF_8);
        }
        return Programs.startHelper(script, "holdfast-watchdog", mark + "=1");
    }

    /** Starts the command, with a mark in its environment by which its orphans can be found. */
    Process start(ProcessBuilder builder) throws IOException {
        builder.environment().put(mark, "1");
        Process started = builder.start();
        command = started;
        order("watch " + started.pid());
        return started;
    }

    boolean isAlive() {
        return shell.isAlive();
    }

    /** Has the family killed after this time, unless this is called again. */
    void killAfter(Duration time) throws IOException {
        revive();
        order("within " + BigDecimal.valueOf(time.toMillis(), 3));
    }

    void forward(Signals.Signal signal) {
        order("signal " + signal);
    }

    /** Sends SIGTERM to the family, SIGKILL after the grace, and returns when none of it is left. */
    void endFamily(Duration grace) throws IOException {
        do {
            revive();
            order("end " + grace.toMillis() / TICK_MS);
        } while (shell.onExit().join().exitValue() > Exit.SIGNALLED);
    }

    /** Replaces a watchdog that somebody has killed. */
    private void revive() throws IOException {
        if (!shell.isAlive()) {
            shell = spawn();
            if (command != null) {
                order("watch " + command.pid());
            }
        }
    }

    /** A dead watchdog is noticed by {@link #isAlive}, so the stream's errors can go unread. */
    private void order(String line) {
        new PrintStream(shell.getOutputStream(), true, UTF_8).println(line);
    }
}
