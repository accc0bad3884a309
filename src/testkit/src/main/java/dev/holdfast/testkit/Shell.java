package dev.holdfast.testkit;

import dev.holdfast.launcher.PayaraNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** Starts {@code holdfast} as a user would, with none of the tester's own settings. Closing it ends what still runs. */
public final class Shell implements AutoCloseable {
    /** A build that runs in the background, or under nohup, ignores these signals, and its children would too. */
    private static final List<String> WITH_DEFAULT_SIGNALS = List.of("/usr/bin/env", "--default-signal=HUP,INT,QUIT");

    private final List<String> holdfast;
    private final Path directory;
    private final Map<String, String> environment;
    private final List<Job> jobs;

    /** The directory is the working directory, and has {@code HOLDFAST_HOME} in it. */
    public Shell(Path script, Path directory) {
        this(
                List.of(script.toString()),
                directory,
                Map.of(
                        "HOLDFAST_HOME", directory.resolve("home").toString(),
                        "XDG_CACHE_HOME", directory.resolve("cache").toString(),
                        "JAVA_HOME", System.getProperty("java.home")),
                new CopyOnWriteArrayList<>());
    }

    private Shell(List<String> holdfast, Path directory, Map<String, String> environment, List<Job> jobs) {
        this.holdfast = holdfast;
        this.directory = directory;
        this.environment = environment;
        this.jobs = jobs;
    }

    /** This shell with one more environment variable. */
    public Shell with(String name, Object value) {
        Map<String, String> more = new HashMap<>(environment);
        more.put(name, value.toString());
        return new Shell(holdfast, directory, more, jobs);
    }

    /** This shell with a program in front of {@code holdfast}, such as {@code setpriv}. */
    public Shell through(List<String> program) {
        return new Shell(concat(program, holdfast), directory, environment, jobs);
    }

    public Job holdfast(String... arguments) {
        return start(concat(holdfast, List.of(arguments)));
    }

    /** Runs a line of {@code sh}, in which {@code "$@"} is the {@code holdfast} command. */
    public Job sh(String line) {
        return start(concat(List.of("/bin/sh", "-c", line, "sh"), holdfast));
    }

    public Job start(List<String> command) {
        ProcessBuilder builder =
                new ProcessBuilder(concat(WITH_DEFAULT_SIGNALS, command)).directory(directory.toFile());
        builder.environment().keySet().removeIf(PayaraNode::isSetting);
        builder.environment().putAll(environment);
        Job job = new Job(builder);
        jobs.add(job);
        return job;
    }

    private static List<String> concat(List<String> first, List<String> second) {
        List<String> all = new ArrayList<>(first);
        all.addAll(second);
        return all;
    }

    @Override
    public void close() {
        jobs.forEach(Job::close);
    }
}
