package dev.holdfast.faults;

import dev.holdfast.faults.check.Violation;
import dev.holdfast.faults.planted.Bug;
import dev.holdfast.faults.planted.ScratchBuild;
import dev.holdfast.testkit.Server;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "planted", description = "Plant each bug in a scratch copy of the WAR, and see that a run catches it.")
final class PlantedCommand implements Callable<Integer> {
    private static final int CALM_MS = 1_000;

    @Parameters(paramLabel = "BUG", description = "Names of files in src/faults/planted. Default: all.")
    List<String> names = new ArrayList<>();

    @Option(names = "--seed", description = "Default: 1.")
    long seed = 1;

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        List<Bug> bugs = Bug.all();
        List<String> known = bugs.stream().map(Bug::name).toList();
        if (!known.containsAll(names)) {
            throw new IllegalArgumentException("The bugs are " + String.join(", ", known));
        }
        List<Bug> missed = new ArrayList<>();
        for (Bug bug : bugs) {
            if ((names.isEmpty() || names.contains(bug.name())) && !isCaught(bug)) {
                missed.add(bug);
            }
        }
        System.out.println(missed.isEmpty() ? "Every bug was caught" : "MISSED with seed " + seed + ": " + missed);
        return missed.isEmpty() ? 0 : 1;
    }

    private boolean isCaught(Bug bug) throws IOException, InterruptedException, SQLException {
        System.out.println("== " + bug + ", under " + bug.faults());
        Report report;
        try (ScratchBuild scratch = new ScratchBuild()) {
            report = new FaultRun(
                            seed,
                            0,
                            bug.injections(),
                            bug.faults(),
                            CALM_MS,
                            List.of(Server.PAYARA_MICRO, Server.PAYARA_MICRO),
                            scratch.build(bug),
                            bug.settings(),
                            Main.output(bug.name()))
                    .run(progress -> {});
        }
        Optional<Violation> proof = report.violations().stream()
                .filter(violation -> bug.caughtBy().contains(violation.kind()))
                .findFirst();
        System.out.printf(
                "%s in %,d calls: %s%n",
                proof.isPresent() ? "Caught" : "MISSED", report.history().answeredCalls(), report.violationCounts());
        proof.ifPresent(violation -> System.out.println(String.join("\n", report.describe(violation)) + "\n"));
        return proof.isPresent();
    }
}
