package dev.holdfast.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** A server process that writes to a log file and does not outlive this JVM, even if the JVM is killed. */
public final class Child {
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(30);
    private static final long POLL_MS = 50;

    /** Signals the process when its input ends with no line, as it does when this JVM dies. */
    private static final String TETHER =
            "trap '' HUP INT QUIT TERM; read -r gone || { kill -s \"$1\" \"$2\"; kill -s CONT \"$2\"; }";

    private final Process process;
    private final String stopSignal;
    private final Path log;
    private final long logStart;

    /** Starts the process, and notes its id in the pid file for {@link #endLeftover}. */
    public Child(ProcessBuilder builder, String stopSignal, Path log, Path pidFile) throws IOException {
        this.stopSignal = stopSignal;
        this.log = log;
        logStart = Files.exists(log) ? Files.size(log) : 0;
        process = builder.redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(log.toFile()))
                .start();
        Process tether = new ProcessBuilder("/bin/sh", "-c", TETHER, "holdfast-tether", stopSignal, "" + process.pid())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.DISCARD)
                .start();
        var unused = process.onExit().thenRun(() -> untie(tether));
        Files.writeString(pidFile, process.pid() + "\n");
    }

    private static void untie(Process tether) {
        try (OutputStream input = tether.getOutputStream()) {
            input.write('\n');
        } catch (IOException alreadyGone) {
            tether.destroyForcibly();
        }
    }

    /**
     * Ends the process that an earlier JVM started, if it is still there. Ids are reused, so only a process that has
     * this argument counts.
     */
    static void endLeftover(Path pidFile, String argument, String stopSignal) throws IOException {
        String pid = Files.exists(pidFile) ? Files.readString(pidFile).strip() : "";
        if (pid.matches("\\d{1,18}")) {
            ProcessHandle.of(Long.parseLong(pid))
                    .ifPresent(leftover -> stop(leftover, stopSignal, () -> !hasArgument(leftover, argument)));
        }
    }

    private static boolean hasArgument(ProcessHandle process, String argument) {
        return process.info()
                .arguments()
                .filter(arguments -> Arrays.asList(arguments).contains(argument))
                .isPresent();
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    CompletableFuture<?> onExit() {
        return process.onExit();
    }

    /** What this process has logged so far. */
    public List<String> logLines() {
        try (InputStream in = Files.newInputStream(log)) {
            in.skipNBytes(logStart);
            return new String(in.readAllBytes(), UTF_8).lines().toList();
        } catch (IOException e) {
            throw new LaunchException("Cannot read " + log, e);
        }
    }

    /** Asks the process to stop, kills it if it takes too long, and returns when it has gone. */
    public void stop() {
        stop(handle(), stopSignal, () -> !isAlive());
    }

    private static void stop(ProcessHandle process, String signal, BooleanSupplier gone) {
        if (!gone.getAsBoolean()) {
            signal(process, signal);
            if (!await(STOP_TIMEOUT, gone)) {
                process.destroyForcibly();
                await(STOP_TIMEOUT, gone);
            }
        }
    }

    /** Ends the process and its children with SIGKILL, as a crash would. */
    public void kill() {
        List<ProcessHandle> children = process.descendants().toList();
        process.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }

    private static void signal(ProcessHandle process, String signal) {
        try {
            new ProcessBuilder("/bin/sh", "-c", "kill -s $0 $1; kill -s CONT $1", signal, "" + process.pid())
                    .redirectError(Redirect.DISCARD)
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            throw new LaunchException("Cannot signal process " + process.pid(), e);
        }
    }

    /** Whether the condition came true in time. */
    public static boolean await(Duration timeout, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > timeout.toNanos()) {
                return false;
            }
            try {
                Thread.sleep(POLL_MS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new LaunchException("Stopped waiting", e);
            }
        }
        return true;
    }
}
