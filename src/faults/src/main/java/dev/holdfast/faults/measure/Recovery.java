package dev.holdfast.faults.measure;

import static dev.holdfast.testkit.Patience.eventually;

import dev.holdfast.testkit.Rest;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** How soon nodes grant locks again after an outage of the database. */
public final class Recovery {
    private Recovery() {}

    /** The time from now until each of the nodes has granted a lock. */
    public static Duration untilAllGrant(List<Rest> nodes) {
        long start = System.nanoTime();
        for (Rest node : nodes) {
            eventually()
                    .pollInterval(Duration.ofMillis(10))
                    .until(() -> node.post("acquire", "lock", "recovery/" + UUID.randomUUID(), "ttlMs", 1_000)
                                    .status()
                            == 200);
        }
        return Duration.ofNanos(System.nanoTime() - start);
    }
}
