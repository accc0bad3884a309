package dev.holdfast.bench;

import dev.holdfast.bench.compare.Comparison;
import dev.holdfast.bench.compare.Results;
import dev.holdfast.bench.report.Machine;
import dev.holdfast.bench.report.Page;
import dev.holdfast.bench.report.Progress;
import dev.holdfast.bench.systems.Peer;
import dev.holdfast.launcher.PrivateFiles;
import dev.holdfast.workloads.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "holdfast-bench",
        description = "Runs Holdfast and its peers side by side, and prints the results as Markdown.",
        sortOptions = false,
        usageHelpAutoWidth = true,
        subcommands = ProbeCommand.class)
final class CompareCommand implements Callable<Integer> {
    private static final String HOLDFAST = "holdfast";
    private static final String CHART = "performance.svg";
    private static final List<String> SYSTEMS = Stream.concat(
                    Stream.of(HOLDFAST), Stream.of(Peer.values()).map(Peer::toString))
            .toList();

    @Option(
            names = "--systems",
            split = ",",
            paramLabel = "NAME",
            description = "Some of holdfast, zookeeper, etcd, redis and shedlock (default: all).")
    private List<String> systemNames = SYSTEMS;

    @Option(
            names = "--workloads",
            split = ",",
            paramLabel = "NAME",
            description = "Some of " + Workload.IDS + " (default: all).")
    private List<String> workloadNames = Workload.ALL.stream().map(Workload::id).toList();

    @Mixin
    private Setup setup;

    @Override
    public Integer call() throws Exception {
        List<String> systems = setup.choose(systemNames, SYSTEMS, name -> name);
        List<Workload> workloads = setup.choose(workloadNames, Workload.ALL, Workload::id);
        Path run = setup.begin();
        String machine = Machine.describe(run);
        Results results;
        try (Comparison comparison = new Comparison(workloads)) {
            for (Peer peer : Peer.values()) {
                if (systems.contains(peer.toString())) {
                    comparison.add(() -> peer.start(run), setup.longestWarmUp());
                }
            }
            if (systems.contains(HOLDFAST)) {
                comparison.add(() -> setup.holdfast(run, Map.of()), setup.longestWarmUp());
            }
            results = comparison.run(setup.rounds(), setup.stretch());
            report(results, machine, run.resolveSibling(CHART));
        }
        if (results.hasFailures()) {
            Progress.tell("Some turns failed; the servers' logs are in " + run);
            return 1;
        }
        PrivateFiles.deleteTree(run);
        return 0;
    }

    private void report(Results results, String machine, Path chart) throws IOException {
        String conditions = machine + " " + results.conditions() + " Command: " + setup.commandLine() + ".\n";
        System.out.println(results.details() + "\n" + results.summary() + "\n" + conditions);
        Progress.tell("The chart is " + Files.writeString(chart, results.chart()));
        Optional<Page> page = setup.page();
        if (page.isPresent()) {
            Files.writeString(page.get().file().resolveSibling(CHART), results.chart());
            page.get()
                    .replace(
                            "summary",
                            results.summary() + "\n![Holdfast and its peers in each workload](" + CHART + ")\n\n"
                                    + conditions);
            page.get().replace("details", results.details());
        }
    }
}
