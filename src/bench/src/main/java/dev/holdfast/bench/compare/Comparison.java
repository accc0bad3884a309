package dev.holdfast.bench.compare;

import dev.holdfast.bench.report.Progress;
import dev.holdfast.bench.systems.Service;
import dev.holdfast.workloads.Figures;
import dev.holdfast.workloads.LoadException;
import dev.holdfast.workloads.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Warms services, and then lets them take turns. Only the service whose turn it is runs; the others are frozen. */
public final class Comparison implements AutoCloseable {
    private static final Duration WAKING = Duration.ofSeconds(2);

    private final List<Workload> workloads;
    private final List<Service> services = new CopyOnWriteArrayList<>();
    private final Map<Service, WarmUp> warmUps = new LinkedHashMap<>();
    private final Thread thawAtExit = new Thread(this::thawAll);
    private @Nullable Service awake;
    private boolean ending;

    /** Starts a service. */
    public interface Starter {
        Service start() throws Exception;
    }

    public Comparison(List<Workload> workloads) {
        this.workloads = workloads;
        Runtime.getRuntime().addShutdownHook(thawAtExit);
    }

    public void add(Starter starter, Duration longestWarmUp) throws Exception {
        giveTurnTo(null);
        Service service = starter.start();
        services.add(service);
        giveTurnTo(service);
        Progress.tell("Started " + service.description());
        warmUps.put(service, WarmUp.run(service, workloads, longestWarmUp));
    }

    public Results run(int rounds, Duration turn) {
        List<Entry> entries = Entry.of(workloads, services);
        for (int round = 1; round <= rounds; round++) {
            for (Workload workload : workloads) {
                List<Entry> order = new ArrayList<>(entries);
                order.removeIf(entry -> !entry.workload.equals(workload));
                // So that nobody always follows the same neighbour.
                if (round % 2 == 0) {
                    Collections.reverse(order);
                }
                for (Entry entry : order) {
                    Progress.tell("Round " + round + " of " + rounds + ", " + entry + ": " + takeTurn(entry, turn));
                }
            }
        }
        return new Results(entries, warmUps, rounds, turn);
    }

    private String takeTurn(Entry entry, Duration turn) {
        giveTurnTo(entry.service);
        try {
            Entry.Reading reading = entry.read(turn);
            entry.readings.add(reading);
            return Figures.number(reading.sample().perSecond()) + "/s";
        } catch (LoadException e) {
            entry.failures.add(String.valueOf(e.getMessage()));
            return "FAILED: " + e.getMessage();
        }
    }

    private synchronized void giveTurnTo(@Nullable Service next) {
        if (ending || (next != null && next.equals(awake))) {
            return;
        }
        if (awake != null) {
            awake.processes().freeze();
        }
        awake = next;
        if (next != null) {
            next.processes().thaw();
            next.processes().awaitQuiet(WAKING);
        }
    }

    /** A frozen process would not act on the signal that ends it. */
    private synchronized void thawAll() {
        ending = true;
        services.forEach(service -> service.processes().thaw());
    }

    @Override
    public void close() {
        thawAll();
        Runtime.getRuntime().removeShutdownHook(thawAtExit);
        services.forEach(Service::close);
    }
}
