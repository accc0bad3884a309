package dev.holdfast.bench;

import dev.holdfast.bench.probes.Findings;
import dev.holdfast.bench.probes.Lab;
import dev.holdfast.bench.probes.Probe;
import dev.holdfast.bench.report.Machine;
import dev.holdfast.bench.report.Page;
import dev.holdfast.bench.report.Progress;
import dev.holdfast.bench.systems.Holdfast;
import dev.holdfast.launcher.PrivateFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "probe",
        description = "Measures Holdfast alone, and prints each figure beside its target.",
        sortOptions = false,
        usageHelpAutoWidth = true)
final class ProbeCommand implements Callable<Integer> {
    private static final List<Probe> ALL = List.of(Probe.values());

    @Parameters(
            paramLabel = "PROBE",
            completionCandidates = Names.class,
            description = "Some of ${COMPLETION-CANDIDATES} (default: all but soak).")
    private List<String> names = new ArrayList<>();

    @Option(names = "--shrink", paramLabel = "N", description = "Divide every size by N, to try the probes out.")
    private int shrink = 1;

    @Mixin
    private Setup setup;

    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return ALL.stream().map(Probe::toString).iterator();
        }
    }

    @Override
    public Integer call() throws IOException {
        List<Probe> probes = chosen();
        Path run = setup.begin();
        String machine = Machine.describe(run);
        Map<String, String> settings = probes.contains(Probe.SCALE) ? Probe.ROOM_FOR_HISTORY : Map.of();
        Lab.Plan plan = new Lab.Plan(setup.rounds(), setup.stretch(), setup.longestWarmUp(), shrink);
        boolean failed = false;
        try (Holdfast holdfast = setup.holdfast(run, settings);
                Lab lab = new Lab(holdfast, run, plan)) {
            String conditions = machine + " Warm-up: " + lab.warmUp() + "."
                    + (shrink > 1 ? " Sizes were divided by " + shrink + ", so the results mean nothing." : "");
            System.out.println(conditions + "\n");
            write("probes", conditions);
            for (Probe probe : probes) {
                Progress.tell("Probing " + probe);
                Findings findings = lab.run(probe);
                System.out.println("**" + probe + "**\n\n" + findings);
                write(probe.toString(), findings.toString());
                failed |= findings.hasFailed();
            }
        }
        if (failed) {
            Progress.tell("Some probes failed; the servers' logs are in " + run);
            return 1;
        }
        PrivateFiles.deleteTree(run);
        return 0;
    }

    private List<Probe> chosen() {
        List<Probe> probes = names.isEmpty()
                ? ALL.stream().filter(probe -> probe != Probe.SOAK).toList()
                : setup.choose(names, ALL, Probe::toString);
        if (probes.contains(Probe.SOAK) && probes.contains(Probe.SCALE)) {
            throw setup.usage("Run soak and scale apart: scale lifts the bound on history that soak checks");
        }
        if (shrink < 1 || (shrink > 1 && setup.page().isPresent())) {
            throw setup.usage("--shrink must be at least 1, and does not go with --write");
        }
        return probes;
    }

    private void write(String section, String markdown) throws IOException {
        Optional<Page> page = setup.page();
        if (page.isPresent()) {
            page.get().replace(section, markdown);
        }
    }
}
