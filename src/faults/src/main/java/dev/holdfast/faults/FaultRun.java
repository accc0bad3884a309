package dev.holdfast.faults;

import dev.holdfast.faults.check.Checker;
import dev.holdfast.faults.cluster.Cluster;
import dev.holdfast.faults.cluster.FakeClock;
import dev.holdfast.faults.fault.Fault;
import dev.holdfast.faults.fault.Schedule;
import dev.holdfast.faults.fault.Stage;
import dev.holdfast.faults.history.Disturbance;
import dev.holdfast.faults.history.History;
import dev.holdfast.faults.traffic.Traffic;
import dev.holdfast.launcher.PrivateFiles;
import dev.holdfast.testkit.Patience;
import dev.holdfast.testkit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run: starts a cluster, injects faults under traffic until there have been enough of both, and checks the history.
 *
 * @param calls the least number of calls that the service must answer
 * @param faults the least number of faults
 * @param calmMs the mean time between faults
 * @param settings more environment variables for the nodes
 * @param output a directory for the history and the logs, which is emptied first
 */
public record FaultRun(
        long seed,
        long calls,
        int faults,
        List<Fault> kinds,
        int calmMs,
        List<Server> servers,
        Path war,
        Map<String, String> settings,
        Path output) {

    private static final int WARM_UP_CALLS = 3_000;
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(2);

    public Report run(Consumer<String> progress) throws IOException, InterruptedException, SQLException {
        PrivateFiles.deleteTree(output);
        Files.createDirectories(output);
        History history;
        try (Cluster cluster = new Cluster(servers)) {
            cluster.members()
                    .forEach(member -> member.node()
                            .war(war)
                            // Each failover copies the database.
                            .env("HOLDFAST_HISTORY_ROWS", "20000")
                            .env(settings));
            FakeClock clock =
                    kinds.contains(Fault.SKEW_CLOCK) ? cluster.fakeFirstClock().orElse(null) : null;
            try {
                progress.accept("Seed " + seed + ": starting a primary, a standby and " + servers);
                history = record(cluster.start(), clock, progress);
            } finally {
                cluster.saveLogs(output);
            }
        }
        history.write(output.resolve("history.txt"));
        return new Report(seed, history, Checker.check(history), output);
    }

    private History record(Cluster cluster, @Nullable FakeClock clock, Consumer<String> progress)
            throws InterruptedException, SQLException {
        List<Fault> possible = new ArrayList<>(kinds);
        if (clock == null && possible.remove(Fault.SKEW_CLOCK)) {
            progress.accept("No clock will be skewed, because libfaketime is not installed");
        }
        if (possible.isEmpty()) {
            throw new IllegalArgumentException("None of the faults asked for can be injected here");
        }
        SplittableRandom random = new SplittableRandom(seed);
        History history = new History(System.nanoTime());
        try (Traffic traffic = new Traffic(cluster, random.split(), history, output);
                Stage stage = new Stage(cluster, traffic.processes(), clock, random.nextLong())) {
            traffic.start();
            Patience.eventually()
                    .alias("traffic")
                    .atMost(LONGEST_SILENCE)
                    .until(() -> history.answeredCalls() > WARM_UP_CALLS);
            history.warmAt(System.nanoTime());
            inject(new Schedule(stage, possible, calmMs), history, progress);
            traffic.drain();
        }
        return history;
    }

    private void inject(Schedule schedule, History history, Consumer<String> progress) throws InterruptedException {
        long answered = 0;
        long lastAnswer = System.nanoTime();
        for (int injected = 0; injected < faults || answered < calls; injected++) {
            Disturbance fault = schedule.next();
            history.add(fault);
            if (history.answeredCalls() > answered) {
                answered = history.answeredCalls();
                lastAnswer = System.nanoTime();
            } else if (System.nanoTime() - lastAnswer > LONGEST_SILENCE.toNanos()) {
                throw new IllegalStateException("With seed " + seed + " the service stopped answering; see " + output);
            }
            progress.accept("%,10d calls  %s".formatted(answered, fault.describe(history.origin())));
        }
    }
}
