package dev.holdfast.server.service;

import dev.holdfast.core.Changes;
import dev.holdfast.core.Sequencer;
import io.prometheus.metrics.core.datapoints.CounterDataPoint;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.IntSupplier;

/** What this node has committed, for Prometheus. No label names a lock or a client, so the series stay few. */
final class Metrics {
    private static final double[] LOCK_SECONDS = {0.001, 0.01, 0.1, 1, 10, 60, 600, 3600};

    private final PrometheusRegistry registry = new PrometheusRegistry();
    private final CounterDataPoint grants = counter("holdfast_grants", "Grants of a lock.");
    private final CounterDataPoint recalls = counter("holdfast_recalls", "Holders told that someone is behind them.");
    private final CounterDataPoint expiries = counter("holdfast_expiries", "Holds that ran out.");
    private final CounterDataPoint evictions = counter("holdfast_evictions", "Sequencers that ended by eviction.");
    private final CounterDataPoint timeouts =
            counter("holdfast_wait_timeouts", "Tries and waits that were not granted.");
    private final CounterDataPoint deadlocks = counter("holdfast_deadlocks", "Waits that were ended to break a cycle.");
    private final Histogram waits = histogram(
                    "holdfast_wait_seconds", "From joining a line to the grant.", LOCK_SECONDS)
            .register(registry);
    private final Histogram holds = histogram("holdfast_hold_seconds", "From a grant to its end.", LOCK_SECONDS)
            .register(registry);
    private final Histogram batches = histogram(
                    "holdfast_batch_size", "Commands in one commit.", 1, 4, 16, 64, 256, 1024)
            .register(registry);
    private final Histogram commits = histogram(
                    "holdfast_commit_seconds", "From taking a batch to its commit.", 0.0005, 0.002, 0.01, 0.05, 0.25, 1)
            .labelNames("path")
            .register(registry);

    Metrics(IntSupplier queued, IntSupplier parked, IntSupplier streams) {
        gauge("holdfast_queued_commands", "Commands that wait for the committer.", queued);
        gauge("holdfast_parked_calls", "Calls that wait for a lock.", parked);
        gauge("holdfast_event_streams", "Open event streams.", streams);
    }

    void count(Changes changes) {
        for (Sequencer holder : changes.grants()) {
            Sequencer.Grant grant = holder.grant();
            grants.inc();
            waits.observe(grant == null ? 0 : (grant.at() - holder.joinedAt()) / 1e6);
        }
        if (changes.recalls() > 0) {
            recalls.inc(changes.recalls());
        }
        for (Changes.Ended ended : changes.ended()) {
            Sequencer.Grant grant = ended.sequencer().grant();
            if (grant != null) {
                holds.observe(Math.max(0, ended.at() - grant.at()) / 1e6);
            }
            switch (ended.ending()) {
                case EXPIRED -> expiries.inc(grant == null ? 0 : 1);
                case EVICTED -> evictions.inc();
                case TIMEOUT -> timeouts.inc();
                case DEADLOCK -> deadlocks.inc();
                case RELEASED, REVOKED -> {}
            }
        }
    }

    void countCommit(String path, int commands, long nanos) {
        if (commands > 0) {
            batches.observe(commands);
            commits.labelValues(path).observe(nanos / 1e9);
        }
    }

    byte[] scrape() {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try {
            PrometheusTextFormatWriter.create().write(text, registry.scrape());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toByteArray();
    }

    private Counter counter(String name, String help) {
        return Counter.builder().name(name).help(help).withoutExemplars().register(registry);
    }

    private static Histogram.Builder histogram(String name, String help, double... bounds) {
        return Histogram.builder()
                .name(name)
                .help(help)
                .withoutExemplars()
                .classicOnly()
                .classicUpperBounds(bounds);
    }

    private void gauge(String name, String help, IntSupplier value) {
        GaugeWithCallback.builder()
                .name(name)
                .help(help)
                .callback(callback -> callback.call(value.getAsInt()))
                .register(registry);
    }
}
