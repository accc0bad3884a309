package dev.holdfast.testkit;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Waiting for a condition, with room for a busy machine. */
public final class Patience {
    private Patience() {}

    public static ConditionFactory eventually() {
        // Awaitility would otherwise take over the JVM's handler of uncaught exceptions, which tests share.
        return Awaitility.await()
                .dontCatchUncaughtExceptions()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(40))
                .atMost(Duration.ofSeconds(45));
    }
}
