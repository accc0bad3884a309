package dev.holdfast.bench.probes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.bench.systems.OwnHoldfast;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class OldSnapshotIT {
    @Test
    void noLiveLeaseIsLostWhileAnOldSnapshotStaysOpenThrough50000Cycles(@TempDir Path directory) throws Exception {
        try (OwnHoldfast holdfast = OwnHoldfast.start(directory, List.of("-XX:TieredStopAtLevel=1"), Map.of())) {
            OldSnapshot run = OldSnapshot.run(
                    holdfast, OldSnapshot.SPREAD, OldSnapshot.CYCLES, Duration.ofMinutes(10), Duration.ofSeconds(1));

            assertThat(run.cycles()).isGreaterThanOrEqualTo(50_000);
            assertThat(run.leaseKept()).isTrue();
            assertThat(run.after().count()).isPositive();
        }
    }
}
