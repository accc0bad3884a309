package dev.holdfast.bench.compare;

import static dev.holdfast.workloads.Figures.megabytes;
import static dev.holdfast.workloads.Figures.number;
import static dev.holdfast.workloads.Figures.percent;
import static dev.holdfast.workloads.Figures.ratio;
import static dev.holdfast.workloads.Figures.time;

import dev.holdfast.bench.report.Table;
import dev.holdfast.bench.systems.Holdfast;
import dev.holdfast.bench.systems.Service;
import dev.holdfast.workloads.Workload;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What a comparison found, as Markdown. */
public final class Results {
    static final String CAVEAT = "The default client releases in the background, and the peers do not. "
            + "With caching off, Holdfast commits each release before it returns, as they do.";

    private final List<Entry> entries;
    private final Map<Service, WarmUp> warmUps;
    private final int rounds;
    private final Duration turn;

    Results(List<Entry> entries, Map<Service, WarmUp> warmUps, int rounds, Duration turn) {
        this.entries = entries;
        this.warmUps = warmUps;
        this.rounds = rounds;
        this.turn = turn;
    }

    List<Workload> workloads() {
        return entries.stream().map(entry -> entry.workload).distinct().toList();
    }

    List<Entry> entries(Workload workload) {
        return entries.stream().filter(entry -> entry.workload.equals(workload)).toList();
    }

    /** The fastest of those that did the workload, or of all if none did. */
    private Optional<Entry> bestPeer(Workload workload) {
        return entries(workload).stream()
                .filter(entry -> !entry.isHoldfast() && !entry.readings.isEmpty())
                .max(Comparator.comparing(Entry::qualifies).thenComparingDouble(Entry::rate));
    }

    /** NaN if no peer ran. */
    double ratioToBestPeer(Entry entry) {
        return entry.rate() / bestPeer(entry.workload).map(Entry::rate).orElse(Double.NaN);
    }

    public boolean hasFailures() {
        return entries.stream().anyMatch(entry -> !entry.failures.isEmpty());
    }

    public String summary() {
        Table table = new Table(
                "Workload", "Through", ">Per second", "Best peer", ">Per second", ">Ratio", ">Must", ">Goal", "Result");
        entries.stream().filter(Entry::isHoldfast).forEach(entry -> {
            Optional<Entry> peer = bestPeer(entry.workload);
            Optional<Target> target = Target.of(entry);
            double ratio = ratioToBestPeer(entry);
            table.add(
                    entry.workload.title(),
                    entry.workload.plainRest()
                            ? "REST"
                            : entry.contender.label().replace(Holdfast.PLAIN_REST + ", ", ""),
                    number(entry.rate()),
                    peer.map(best -> best.contender.label()).orElse("-"),
                    number(peer.map(Entry::rate).orElse(Double.NaN)),
                    ratio(ratio),
                    target.map(known -> ratio(known.must())).orElse("-"),
                    target.map(known -> ratio(known.goal())).orElse("-"),
                    entry.failures.isEmpty()
                            ? target.map(known -> known.verdict(entry, ratio)).orElse("-")
                            : "**failed**");
        });
        return table + "\n" + CAVEAT + "\n";
    }

    public String details() {
        StringBuilder text = new StringBuilder();
        for (Workload workload : workloads()) {
            text.append("**%s** (`%s`)\n\n%s\n".formatted(workload.title(), workload.id(), table(workload)));
        }
        for (Entry entry : entries) {
            entry.failures.forEach(failure -> text.append("- **Failed**: " + entry + ": " + failure + "\n"));
        }
        return text + "\n" + CAVEAT + "\n";
    }

    private Table table(Workload workload) {
        Table table = new Table(
                "System",
                ">" + (workload.countsHandOvers() ? "Hand-overs/s" : "Cycles/s"),
                ">Spread",
                ">Ratio",
                ">p50",
                ">p99",
                ">Server CPU",
                ">Client CPU",
                ">Memory",
                ">Least share");
        for (Entry entry : entries(workload)) {
            table.add(
                    entry.contender.label(),
                    number(entry.rate()),
                    percent((entry.rates().getMax() - entry.rates().getMin()) / entry.rate()),
                    ratio(ratioToBestPeer(entry)),
                    time(entry.median(reading -> reading.sample().p50())),
                    time(entry.median(reading -> reading.sample().p99())),
                    time(entry.median(Entry.Reading::serverCpu)),
                    time(entry.median(Entry.Reading::clientCpu)),
                    megabytes(entry.median(Entry.Reading::memory)),
                    percent(entry.evenness()) + (entry.qualifies() || entry.readings.isEmpty() ? "" : ", uneven"));
        }
        return table;
    }

    public String conditions() {
        return "Medians of %d rounds of %s. Systems, with their warm-up: %s."
                .formatted(
                        rounds,
                        time(turn.toNanos()),
                        warmUps.entrySet().stream()
                                .map(each -> each.getKey().description() + " (" + each.getValue() + ")")
                                .collect(Collectors.joining("; ")));
    }

    public String chart() {
        return new Chart(this).toSvg();
    }
}
