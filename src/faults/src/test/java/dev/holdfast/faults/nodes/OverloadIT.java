package dev.holdfast.faults.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.faults.measure.Flood;
import dev.holdfast.faults.measure.Holders;
import java.time.Duration;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** Late, because it leaves the nodes many expired holds to sweep. */
@Order(Integer.MAX_VALUE - 1)
class OverloadIT extends OnSharedCluster {
    private static final Duration LEASE = Duration.ofSeconds(8);

    @Test
    void aBurstGets429AndCostsNoHolderItsLock() throws InterruptedException {
        try (Holders holders = new Holders(cluster(), 2, LEASE)) {
            Flood.Result burst = new Flood(both()).run(Long.MAX_VALUE, 200, LEASE.plusSeconds(4));
            assertThat(burst.refused()).as("%s", burst).isPositive();
            assertThat(burst.served()).as("%s", burst).isPositive();
            assertThat(holders.lost()).as("%s", burst).isZero();
        }
    }
}
