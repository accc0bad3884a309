package dev.holdfast.bench;

import dev.holdfast.bench.report.Page;
import dev.holdfast.bench.report.Progress;
import dev.holdfast.bench.systems.Holdfast;
import dev.holdfast.bench.systems.OwnHoldfast;
import dev.holdfast.bench.systems.Processes;
import dev.holdfast.launcher.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that the comparison and the probes share. */
final class Setup {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(names = "--rounds", paramLabel = "N", description = "Rounds, of which the median counts (default: 3).")
    private int rounds = 3;

    @Option(names = "--seconds", paramLabel = "S", description = "The length of one measurement (default: 2).")
    private double seconds = 2;

    @Option(
            names = "--warm-up",
            paramLabel = "S",
            description = "Start no new pass of a system's warm-up after this many seconds (default: 180).")
    private int warmUpSeconds = 180;

    @Option(names = "-J", paramLabel = "OPTION", description = "A further option for Holdfast's JVM, as in -J-Xmx2g.")
    private List<String> jvmOptions = new ArrayList<>();

    @Option(names = "--set", paramLabel = "NAME=VALUE", description = "A setting for the Holdfast server.")
    private Map<String, String> settings = new LinkedHashMap<>();

    @Option(
            names = {"-u", "--url"},
            paramLabel = "URL",
            description = "Use this running Holdfast, with the bearer token in HOLDFAST_AUTH.")
    private @Nullable String url;

    @Option(
            names = "--pid",
            paramLabel = "PID",
            description = "With --url: count the CPU and memory of this process and its descendants.")
    private List<Long> pids = new ArrayList<>();

    @Option(
            names = "--directory",
            paramLabel = "DIR",
            description = "Where servers keep their data; it must be a real disk (default: target/bench).")
    private Path directory = Installation.find().root().resolve("target/bench");

    @Option(names = "--write", description = "Also put the figures into docs/performance.md.")
    private boolean write;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    /** Checks the options, and makes an empty directory for this run. */
    Path begin() throws IOException {
        if (rounds < 1 || !(seconds >= 0.01) || warmUpSeconds < 0) {
            throw usage("--rounds must be at least 1, --seconds at least 0.01, and --warm-up at least 0");
        }
        if (url != null && !(jvmOptions.isEmpty() && settings.isEmpty())) {
            throw usage("-J and --set cannot change the running server at --url");
        }
        return Files.createTempDirectory(Files.createDirectories(directory.toAbsolutePath()), "run-");
    }

    Holdfast holdfast(Path run, Map<String, String> neededSettings) {
        if (url == null) {
            Progress.tell("Starting Holdfast in " + run);
            Map<String, String> all = new HashMap<>(neededSettings);
            all.putAll(settings);
            return OwnHoldfast.start(run.resolve("holdfast"), jvmOptions, all);
        }
        String bearer = System.getenv().getOrDefault("HOLDFAST_AUTH", "").strip();
        if (bearer.isEmpty()) {
            throw usage("--url needs a bearer token in HOLDFAST_AUTH; `holdfast auth bench` prints one");
        }
        List<ProcessHandle> processes = pids.stream()
                .map(pid -> ProcessHandle.of(pid).orElseThrow(() -> usage("There is no process " + pid)))
                .toList();
        return new Holdfast(url, bearer, new Processes(processes, false));
    }

    int rounds() {
        return rounds;
    }

    Duration stretch() {
        return Duration.ofMillis(Math.round(seconds * 1000));
    }

    Duration longestWarmUp() {
        return Duration.ofSeconds(warmUpSeconds);
    }

    /** The page to write to, if asked. */
    Optional<Page> page() {
        return write
                ? Optional.of(new Page(Installation.find().root().resolve("docs/performance.md")))
                : Optional.empty();
    }

    /** As it could be typed again. */
    String commandLine() {
        List<String> words = new ArrayList<>(List.of("bin/holdfast-bench"));
        words.addAll(command.root().commandLine().getParseResult().originalArgs());
        return "`" + String.join(" ", words) + "`";
    }

    /** The known things that were named, in their own order; an unknown name is an error that lists them. */
    <T> List<T> choose(List<String> names, List<T> known, Function<T, String> nameOf) {
        List<String> knownNames = known.stream().map(nameOf).toList();
        for (String name : names) {
            if (knownNames.stream().noneMatch(name.strip()::equalsIgnoreCase)) {
                throw usage("\"" + name + "\" is not one of " + String.join(", ", knownNames));
            }
        }
        return known.stream()
                .filter(thing -> names.stream().map(String::strip).anyMatch(nameOf.apply(thing)::equalsIgnoreCase))
                .toList();
    }

    ParameterException usage(String message) {
        return new ParameterException(command.commandLine(), message);
    }
}
