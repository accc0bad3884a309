package dev.holdfast.acceptance.ops;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.holdfast.testkit.EventStream;
import dev.holdfast.testkit.Project;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Rest;
import java.net.URI;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Metrics and health. What earlier tests left behind may still expire, so a count may rise by more than it must. */
@Isolated("The metrics count all locks")
class MonitoringIT extends OpsTest {
    private final Rest monitor = as("prometheus", "holdfast-read");
    private final Map<String, Double> before = scrape();

    private Map<String, Double> scrape() {
        return monitor.get("metrics")
                .expect(200)
                .text()
                .lines()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split(" ", 2))
                .collect(toMap(sample -> sample[0], sample -> Double.valueOf(sample[1])));
    }

    /** Over all the series of that name. */
    private double rise(String name) {
        return scrape().entrySet().stream()
                .filter(series -> series.getKey().replaceAll("\\{.*", "").equals("holdfast_" + name))
                .mapToDouble(series -> series.getValue() - before.getOrDefault(series.getKey(), 0.0))
                .sum();
    }

    private void awaitRise(String name, double least, double most) {
        eventually().untilAsserted(() -> assertThat(rise(name)).as(name).isBetween(least, most));
    }

    @Test
    void eachGrantAndHoldCountsOnceAndNoLabelNamesALock() {
        for (int i = 0; i < 20; i++) {
            alice.finish(alice.hold(lock + i));
        }

        awaitRise("grants_total", 20, 39);
        awaitRise("wait_seconds_count", 20, 39);
        assertThat(rise("hold_seconds_count")).isGreaterThanOrEqualTo(20);
        assertThat(rise("batch_size_sum")).isGreaterThanOrEqualTo(40);
        assertThat(rise("commit_seconds_count")).isGreaterThanOrEqualTo(40);
        assertThat(rise("commit_seconds_sum")).isPositive();
        assertThat(scrape().keySet())
                .allMatch(series -> series.matches("holdfast_\\w+(\\{((le|path)=\"[\\w.+-]+\",?)+})?"));
    }

    @Test
    void troubleIsCounted() {
        alice.hold(lock);
        bob.whyBusy(lock);
        awaitRise("wait_timeouts_total", 1, Double.MAX_VALUE);
        CompletableFuture<Reply> waiter = bob.startWaiting(lock, "ttlMs", 1_000);
        awaitRise("recalls_total", 1, Double.MAX_VALUE);
        eventually().until(() -> scrape().get("holdfast_parked_calls") >= 1);
        admin.evict(lock, "now", true).expect(200);
        waiter.join().expect(200);

        awaitRise("evictions_total", 1, Double.MAX_VALUE);
        awaitRise("expiries_total", 1, Double.MAX_VALUE);
        assertThat(rise("hold_seconds_sum")).isGreaterThanOrEqualTo(1);
        assertThat(rise("wait_seconds_sum")).isPositive();
        try (EventStream stream = monitor.events("watch", "name", lock)) {
            stream.next(event -> true);
            assertThat(scrape().get("holdfast_event_streams")).isPositive();
        }
    }

    @Test
    void metricsNeedATokenAndTheManualListsThemAll() {
        monitor.withBearer(null).get("metrics").expect(401, "unauthenticated");
        Reply metrics = monitor.get("metrics");

        assertThat(metrics.header("Content-Type")).startsWith("text/plain").contains("0.0.4");
        assertThat(read(Project.root().resolve("docs/operations.md")))
                .contains(metrics.text()
                        .lines()
                        .filter(line -> line.startsWith("# TYPE "))
                        .map(line -> "`" + line.split(" ", 4)[2] + "`")
                        .toList());
    }

    @Test
    void microProfileHealthIsUpWithNoToken() {
        Rest anonymous = monitor.withBearer(null);
        Reply ready =
                anonymous.send(anonymous.request("").uri(URI.create(service().healthUrl() + "/ready")));
        Reply live =
                anonymous.send(anonymous.request("").uri(URI.create(service().healthUrl() + "/live")));

        assertThat(ready.expect(200).objects("checks"))
                .extracting(check -> tuple(check.string("name"), check.string("status")))
                .contains(tuple("holdfast", "UP"));
        assertThat(live.expect(200).string("status")).isEqualTo("UP");
    }

    @Test
    void timeIsTheDatabasesClock() {
        Instant earliest = alice.hold(lock, "ttlMs", 60_000).time("expiresAt").minusSeconds(60);
        Instant now = monitor.get("time").expect(200).time("now");
        Instant latest = alice.hold(lock + "/later", "ttlMs", 60_000).time("expiresAt");

        assertThat(now).isBetween(earliest, latest);
    }
}
