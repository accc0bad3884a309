package dev.holdfast.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/** A running program whose output and exit code a test looks at. Closing it kills it, with its descendants. */
public final class Job implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(4);

    private final Process process;
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final PrintStream keyboard;
    private final List<Thread> readers;

    public Job(ProcessBuilder builder) {
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        keyboard = new PrintStream(process.getOutputStream(), false, UTF_8);
        readers = List.of(read(process.getInputStream(), out), read(process.getErrorStream(), err));
    }

    private static Thread read(InputStream from, ByteArrayOutputStream to) {
        Thread reader = new Thread(() -> {
            try (from) {
                from.transferTo(to);
            } catch (IOException closedByAKill) {
                // What was read so far stays.
            }
        });
        reader.setDaemon(true);
        reader.start();
        return reader;
    }

    /** Writes to its standard input, which stays open. */
    public Job type(String text) {
        keyboard.print(text);
        keyboard.flush();
        return this;
    }

    /** Writes the rest of its standard input. */
    public Job input(String text) {
        type(text).keyboard.close();
        return this;
    }

    public String out() {
        return out.toString(UTF_8);
    }

    public String err() {
        return err.toString(UTF_8);
    }

    public ProcessHandle process() {
        return process.toHandle();
    }

    public Job signal(String name) {
        Programs.run("/bin/sh", "-c", "kill -s " + name + " " + process.pid());
        return this;
    }

    /** Waits until standard output has this text. */
    public Job awaitOut(String text) {
        await(() -> out().contains(text) || hasEnded());
        if (!out().contains(text)) {
            throw new AssertionError("Expected the output " + text + this);
        }
        return this;
    }

    /** Waits for the end, and checks the exit code. */
    public Job expect(int exitCode) {
        await(this::hasEnded);
        if (process.exitValue() != exitCode) {
            throw new AssertionError("Expected the exit code " + exitCode + ", not " + process.exitValue() + this);
        }
        return this;
    }

    /** Checks that it ends with this exit code and one line of error, and returns that line. */
    public String expectError(int exitCode) {
        if (expect(exitCode).err().lines().count() != 1) {
            throw new AssertionError("Expected one line on standard error" + this);
        }
        return err().strip();
    }

    private boolean hasEnded() {
        return !process.isAlive() && readers.stream().noneMatch(Thread::isAlive);
    }

    private void await(BooleanSupplier condition) {
        Patience.eventually().atMost(PATIENCE).alias(toString()).until(condition::getAsBoolean);
    }

    /** Whether a process still runs. One that has ended, but whose parent has not collected it, does not. */
    public static boolean isRunning(long pid) {
        if (!Files.isDirectory(Path.of("/proc/self"))) {
            return ProcessHandle.of(pid).isPresent();
        }
        try {
            return !Files.readString(Path.of("/proc/" + pid + "/stat")).matches("(?s).*\\) [ZX] .*");
        } catch (IOException gone) {
            return false;
        }
    }

    @Override
    public void close() {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }

    @Override
    public String toString() {
        return "\nstandard output:\n" + out() + "\nstandard error:\n" + err();
    }
}
