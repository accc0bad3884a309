package dev.holdfast.cli;

import dev.holdfast.client.LockClient;
import dev.holdfast.client.Trust;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.JsonValue;
import dev.holdfast.protocol.Limits;
import dev.holdfast.workloads.ClientDriver;
import dev.holdfast.workloads.Driver;
import dev.holdfast.workloads.Endpoint;
import dev.holdfast.workloads.Figures;
import dev.holdfast.workloads.Load;
import dev.holdfast.workloads.LoadException;
import dev.holdfast.workloads.RandomMix;
import dev.holdfast.workloads.RestDriver;
import dev.holdfast.workloads.Sample;
import dev.holdfast.workloads.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Measure a service under load, checking exclusion as it goes.",
            "It loads the service fully, and leaves rows of history and idle locks, which the service cleans up."
        })
final class BenchCommand implements Callable<Integer> {
    private static final String REST = "REST";
    private static final List<String> KNOWN = Stream.concat(
                    Workload.ALL.stream().map(Workload::id), Stream.of(RandomMix.ID))
            .toList();

    @Mixin
    private Connection connection;

    @Parameters(
            paramLabel = "WORKLOAD",
            description = "Some of " + Workload.IDS + " and " + RandomMix.ID + " (default: all).")
    private List<String> named = new ArrayList<>();

    @Option(names = "--time", paramLabel = "TIME", defaultValue = "5s", description = "Of each figure (default: 5s).")
    private Duration time;

    @Option(
            names = "--warm-up",
            paramLabel = "TIME",
            defaultValue = "3s",
            description = "Load before each figure (default: 3s). A server that has just started needs a minute.")
    private Duration warmUp;

    @Option(
            names = "--ttl",
            paramLabel = "TIME",
            defaultValue = "15s",
            description = "Of the mix's holds (default: 15s).")
    private Duration ttl;

    @Option(
            names = "--prefix",
            paramLabel = "TEXT",
            defaultValue = "bench/",
            description = "What the locks' names start with (default: bench/).")
    private String prefix;

    @Option(names = "--json", description = "Print one JSON object for each figure.")
    private boolean json;

    private final Table table = new Table("WORKLOAD", "THROUGH", "RATE", "P50", "P99");

    @Override
    public Integer call() throws InterruptedException {
        List<String> chosen = chosen();
        Limits.range("--ttl, in milliseconds,", ttl.toMillis(), Limits.MIN_TTL_MS, Limits.MAX_TTL_MS);
        if (time.isZero()) {
            throw Failure.usage("--time must be more than 0");
        }
        ClientDriver.allowManyClients();
        // Two runs at once must not meet on one lock.
        String names = prefix + UUID.randomUUID().toString().substring(0, 8) + "/";
        try (LockClient client = connection.client().caching(false).build()) {
            // A wrong URL, token or prefix gets the client's own message and exit code.
            client.acquire(names + "first").close();
        }
        try {
            run(Workload.ALL.stream().filter(each -> chosen.contains(each.id())).toList(), names);
            if (chosen.contains(RandomMix.ID)) {
                measure(RandomMix.ID, REST, "calls", () -> RandomMix.start(endpoints(), names, ttl));
            }
        } catch (LoadException e) {
            throw new Failure(Exit.REFUSED, String.valueOf(e.getMessage()));
        }
        if (!json) {
            table.print();
            Terminal.print("A cycle is an acquire and a release. The default client releases in the background.");
        }
        return Exit.OK;
    }

    private List<String> chosen() {
        List<String> chosen = named.stream()
                .map(name -> name.strip().toLowerCase(Locale.ROOT))
                .toList();
        for (String name : chosen) {
            if (!KNOWN.contains(name)) {
                throw Failure.usage(
                        "Unknown workload " + JsonObject.quote(name) + "; there are " + String.join(", ", KNOWN));
            }
        }
        return chosen.isEmpty() ? KNOWN : chosen;
    }

    private void run(List<Workload> workloads, String names) {
        Workload.createLocks(workloads, clients(false), names);
        for (Workload workload : workloads) {
            if (workload.plainRest()) {
                measure(workload, REST, new RestDriver(endpoints()), names);
            } else {
                measure(workload, "default client", clients(true), names);
                measure(workload, "caching off", clients(false), names);
            }
        }
    }

    private void measure(Workload workload, String through, Driver driver, String names) {
        measure(workload.id(), through, workload.unit(), () -> workload.start(driver, names));
    }

    private void measure(String workload, String through, String unit, Supplier<Load> start) {
        if (Terminal.showsProgress()) {
            Terminal.tell("Measuring " + workload + ", " + through);
        }
        Sample sample;
        try (Load load = start.get()) {
            load.measure(warmUp);
            sample = load.measure(time);
        }
        if (json) {
            JsonValue figure = out -> out.put("workload", workload)
                    .put("through", through)
                    .put("unit", unit)
                    .put("perSecond", Math.round(sample.perSecond()))
                    .put("p50Nanos", sample.p50())
                    .put("p99Nanos", sample.p99());
            Terminal.print(figure.toJsonText());
        }
        table.add(
                workload,
                through,
                Figures.number(sample.perSecond()) + " " + unit + "/s",
                Figures.time(sample.p50()),
                Figures.time(sample.p99()));
    }

    /** Clients are spread over the nodes, as REST callers are. */
    private Driver clients(boolean caching) {
        List<String> urls = connection.urls();
        String bearer = connection.bearer().get();
        return new ClientDriver(
                index -> connection.client().url(urls.get(index % urls.size())).auth(() -> bearer), caching);
    }

    private List<Endpoint> endpoints() {
        String bearer = connection.bearer().get();
        SSLContext tls = connection.certificates().map(Trust::certificatesIn).orElse(null);
        return connection.urls().stream()
                .map(url -> Endpoint.holdfast(url, bearer, tls))
                .toList();
    }
}
