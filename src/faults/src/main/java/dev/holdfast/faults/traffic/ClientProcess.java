package dev.holdfast.faults.traffic;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.faults.history.Call;
import dev.holdfast.faults.history.Journal;
import dev.holdfast.testkit.Programs;
import dev.holdfast.testkit.Project;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A Java client in a process of its own, which can be killed and frozen. It runs {@link ClientMain}. */
public final class ClientProcess {
    private final String name;
    private final boolean caching;
    private final Map<String, String> environment;
    private final SplittableRandom random;
    private final Journal journal;
    private final Path log;
    private @Nullable Process process;
    private @Nullable Thread reader;
    private int starts;

    ClientProcess(
            String name,
            boolean caching,
            Map<String, String> environment,
            SplittableRandom random,
            Journal journal,
            Path log) {
        this.name = name;
        this.caching = caching;
        this.environment = environment;
        this.random = random;
        this.journal = journal;
        this.log = log;
    }

    public String name() {
        return name;
    }

    public void start() {
        ProcessBuilder builder = new ProcessBuilder(
                        Project.jdkTool("java"),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ClientMain.class.getName(),
                        name + "." + ++starts,
                        String.valueOf(caching),
                        String.valueOf(random.nextLong()))
                .redirectError(Redirect.appendTo(log.toFile()));
        builder.environment().putAll(environment);
        try {
            long launched = System.nanoTime();
            Process started = builder.start();
            process = started;
            reader = new Thread(() -> read(started, launched), name);
            reader.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void read(Process source, long launched) {
        Map<String, Call> unanswered = new HashMap<>();
        try (BufferedReader lines = source.inputReader(UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                boolean begins = line.startsWith(ClientMain.BEGINS);
                Call call = Call.parse(begins ? line.substring(ClientMain.BEGINS.length()) : line);
                if (call.start() < launched || call.end() > System.nanoTime()) {
                    throw new IllegalStateException("Processes on this machine do not share System.nanoTime()");
                }
                if (begins) {
                    unanswered.put(call.actor() + call.lock(), call);
                } else {
                    unanswered.remove(call.actor() + call.lock());
                    journal.add(call);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        unanswered.values().forEach(journal::add);
    }

    /** Sends {@code STOP} or {@code CONT}. */
    public void signal(String signal) {
        if (process != null) {
            Programs.run("/bin/sh", "-c", "kill -s " + signal + " " + process.pid());
        }
    }

    /** SIGKILL. Returns once all that it reported is on record. */
    public void kill() throws InterruptedException {
        if (process != null && reader != null) {
            // Process.destroyForcibly would also close the pipe, with calls still in it.
            process.toHandle().destroyForcibly();
            reader.join();
        }
    }
}
