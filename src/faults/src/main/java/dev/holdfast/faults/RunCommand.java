package dev.holdfast.faults;

import dev.holdfast.faults.fault.Fault;
import dev.holdfast.testkit.Project;
import dev.holdfast.testkit.Server;
import java.io.IOException;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Inject faults under traffic, and check the history.")
final class RunCommand implements Callable<Integer> {
    @Option(names = "--seed", description = "Decides the faults and each caller's choices. Default: a new one.")
    long seed = ThreadLocalRandom.current().nextLong(1_000_000);

    @Option(names = "--calls", description = "Go on until this many calls are answered. Default: 1000000.")
    long calls = 1_000_000;

    @Option(names = "--faults", description = "Go on until this many faults are injected. Default: 100.")
    int faults = 100;

    @Option(names = "--only", split = ",", paramLabel = "FAULT", description = "Of: ${COMPLETION-CANDIDATES}.")
    List<Fault> kinds = List.of(Fault.values());

    @Option(names = "--calm-ms", description = "The mean time between faults. Default: 2000.")
    int calmMs = 2_000;

    @Option(names = "--nodes", split = ",", paramLabel = "SERVER", description = "Default: payara-micro,wildfly.")
    List<Server> servers = List.of(Server.PAYARA_MICRO, Server.WILDFLY);

    @Option(names = "--set", paramLabel = "NAME=VALUE", description = "A setting for the nodes.")
    Map<String, String> settings = new LinkedHashMap<>();

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        if (servers.size() < 2) {
            throw new IllegalArgumentException("--nodes must name at least two");
        }
        if (calmMs < 0) {
            throw new IllegalArgumentException("--calm-ms must not be negative");
        }
        Report report = new FaultRun(
                        seed,
                        calls,
                        faults,
                        kinds,
                        calmMs,
                        servers,
                        Project.war(),
                        settings,
                        Main.output("seed-" + seed))
                .run(System.out::println);
        System.out.println(report);
        return report.passed() ? 0 : 1;
    }
}
