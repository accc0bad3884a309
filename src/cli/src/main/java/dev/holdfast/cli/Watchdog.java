package dev.holdfast.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.lang.ProcessBuilder.Redirect;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;

/** The JVM's end of {@code watchdog.sh}, the process that ends a command's whole family even if this JVM cannot. */
final class Watchdog {
    private static final long TICK_MS = 100;

    private final String mark =
            "HOLDFAST_RUN_" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    private final Process process;
    private final PrintStream orders;

    Watchdog() throws IOException {
        List<String> shell = List.of("/bin/sh", "-c", script(), "holdfast-watchdog", mark + "=1");
        ProcessBuilder builder = new ProcessBuilder(Programs.inOwnSession(shell));
        builder.environment().put("LC_ALL", "C");
        builder.environment().merge("PATH", "/usr/bin:/bin", (given, usual) -> usual + ":" + given);
        process = builder.redirectErrorStream(true)
                .redirectOutput(Redirect.DISCARD)
                .start();
        orders = new PrintStream(process.getOutputStream(), true, UTF_8);
    }

    private static String script() throws IOException {
        try (InputStream in = Objects.requireNonNull(Watchdog.class.getResourceAsStream("watchdog.sh"))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    /** Starts the command, with a mark in its environment by which its orphans can be found. */
    Process start(ProcessBuilder command) throws IOException {
        command.environment().put(mark, "1");
        Process started = command.start();
        orders.println("watch " + started.pid());
        return started;
    }

    /** Has the family killed after this time, unless this is called again. */
    void killAfter(Duration time) {
        orders.println("within " + BigDecimal.valueOf(Math.max(0, time.toMillis()), 3));
    }

    /** Sends SIGTERM to the family, SIGKILL after the grace, and returns when none of it is left. */
    void endFamily(Duration grace) {
        orders.println("end " + grace.toMillis() / TICK_MS);
        orders.close();
        process.onExit().join();
    }

    boolean isAlive() {
        return process.isAlive();
    }
}
