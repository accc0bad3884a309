package dev.holdfast.faults.nodes;

import static dev.holdfast.testkit.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.client.Hold;
import dev.holdfast.client.LockClient;
import dev.holdfast.faults.measure.HandOver;
import dev.holdfast.testkit.Server;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class HandOverIT extends OnSharedCluster {
    private static final String LISTENERS = " FROM pg_stat_activity WHERE application_name = 'holdfast-listen'";

    @Test
    void aLockPassesBetweenNodesWhoseListenersHaveJustBeenEnded() {
        HandOver handOver = new HandOver(on(Server.PAYARA_MICRO), on(Server.WILDFLY));
        for (int i = 0; i < 4; i++) {
            eventually().until(() -> postgres().sql("SELECT pid" + LISTENERS).size() == 2);
            Duration time = handOver.once(() -> postgres().sql("SELECT pg_terminate_backend(pid)" + LISTENERS));
            assertThat(time).as("not only at the end of the 30 s wait").isLessThan(Duration.ofSeconds(15));
        }
    }

    @ParameterizedTest
    @MethodSource("servers")
    void aTryRecallsALockThatIsCachedThroughAnotherNode(Server server) throws Exception {
        try (LockClient client = LockClient.builder()
                .url(member(server).node().url().toString())
                .auth(() -> cluster().site().bearer("bob"))
                .idleTime(Duration.ofMinutes(5))
                .build()) {
            long cachedFence;
            try (Hold hold = client.acquire(lock)) {
                cachedFence = hold.fence();
            }
            assertThat(eventually()
                            .until(
                                    () -> on(other(server)).post("acquire", "lock", lock),
                                    reply -> reply.status() == 200)
                            .fence())
                    .isGreaterThan(cachedFence);
        }
    }
}
