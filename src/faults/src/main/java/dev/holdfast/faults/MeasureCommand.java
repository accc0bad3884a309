package dev.holdfast.faults;

import dev.holdfast.faults.cluster.Cluster;
import dev.holdfast.faults.cluster.ReplicatedPostgres;
import dev.holdfast.faults.measure.Flood;
import dev.holdfast.faults.measure.HandOver;
import dev.holdfast.faults.measure.Holders;
import dev.holdfast.faults.measure.Recovery;
import dev.holdfast.faults.measure.Restore;
import dev.holdfast.testkit.Rest;
import dev.holdfast.testkit.Server;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "measure", description = "Measure hand-over, recovery, a restore and overload. Use a quiet machine.")
final class MeasureCommand implements Callable<Integer> {
    private static final int OUTAGES = 3;
    private static final int HOLDERS_OF_EACH_KIND_PER_NODE = 10;

    @Option(names = "--hand-overs", description = "How many to time, after as many to warm up. Default: 1,500.")
    int handOvers = 1_500;

    @Option(names = "--overload-seconds", description = "Default: 60.")
    int overloadSeconds = 60;

    @Option(names = "--lease-seconds", description = "The holders' lease during overload. Default: 5.")
    int leaseSeconds = 5;

    @Override
    public Integer call() throws InterruptedException {
        if (handOvers < 1 || overloadSeconds < 1 || leaseSeconds < 1) {
            throw new IllegalArgumentException("Each option must be at least 1");
        }
        try (Cluster cluster = new Cluster(List.of(Server.PAYARA_MICRO, Server.WILDFLY))) {
            List<Rest> nodes = cluster.start().members().stream()
                    .map(member -> member.node().rest("measure"))
                    .toList();
            // Every experiment runs, whatever the earlier ones found.
            List<Boolean> met = List.of(
                    handOver(nodes),
                    recovery(cluster.postgres(), nodes),
                    restore(cluster, nodes),
                    overload(cluster, nodes));
            return met.contains(false) ? 1 : 0;
        }
    }

    private boolean handOver(List<Rest> nodes) {
        HandOver handOver = new HandOver(nodes.get(0), nodes.get(1));
        List<Double> millis = Stream.generate(() -> handOver.once().toNanos() / 1e6)
                .limit(2L * handOvers)
                .skip(handOvers)
                .sorted()
                .toList();
        double median = millis.get(handOvers / 2);
        return print(
                median < 10,
                "Hand-over between nodes: median %.1f ms, 99th percentile %.1f ms, of %d (goal: median under 10 ms)"
                        .formatted(median, millis.get(handOvers * 99 / 100), handOvers));
    }

    private static boolean recovery(ReplicatedPostgres postgres, List<Rest> nodes) throws InterruptedException {
        List<Long> restarts = new ArrayList<>();
        List<Long> failovers = new ArrayList<>();
        for (int i = 0; i < OUTAGES; i++) {
            postgres.stopPrimary();
            // Long enough for any back-off in the nodes to have grown.
            Thread.sleep(5_000);
            postgres.startPrimary();
            restarts.add(Recovery.untilAllGrant(nodes).toMillis());
            postgres.failOver();
            failovers.add(Recovery.untilAllGrant(nodes).toMillis());
        }
        return print(
                Stream.concat(restarts.stream(), failovers.stream()).allMatch(millis -> millis < 2_000),
                "From database back to both nodes granting: %s ms after restarts, %s ms after failovers (goal: 2,000)"
                        .formatted(restarts, failovers));
    }

    private static boolean restore(Cluster cluster, List<Rest> nodes) {
        Restore restore = Restore.run(cluster.site(), nodes);
        return print(
                restore.lowestAfter() > restore.highestBefore(),
                "Restore of an older dump: highest fence before %d, lowest after %d"
                        .formatted(restore.highestBefore(), restore.lowestAfter()));
    }

    private boolean overload(Cluster cluster, List<Rest> nodes) throws InterruptedException {
        Flood flood = new Flood(nodes);
        Duration trial = Duration.ofSeconds(Math.max(1, overloadSeconds / 4));
        flood.run(Long.MAX_VALUE, 8, trial);
        Flood.Result full = flood.run(Long.MAX_VALUE, 8, trial);
        long capacity = Math.max(1, full.perSecond(full.served()));
        try (Holders holders = new Holders(cluster, HOLDERS_OF_EACH_KIND_PER_NODE, Duration.ofSeconds(leaseSeconds))) {
            Flood.Result over = flood.run(3 * capacity, 2_000, Duration.ofSeconds(overloadSeconds));
            long lost = holders.lost();
            double times = (double) over.perSecond(over.sent()) / capacity;
            return print(
                    lost == 0 && times > 2.95,
                    "Overload: the service carries %,d acquires/s, and was sent %.2f times that for %d s: "
                                    .formatted(capacity, times, over.time().toSeconds())
                            + "%,d served, %,d refused with 429, %,d failed; %d of %d leases of %d s lost"
                                    .formatted(
                                            over.served(),
                                            over.refused(),
                                            over.failed(),
                                            lost,
                                            holders.size(),
                                            leaseSeconds));
        }
    }

    private static boolean print(boolean met, String figure) {
        System.out.println((met ? "met     " : "MISSED  ") + figure);
        return met;
    }
}
