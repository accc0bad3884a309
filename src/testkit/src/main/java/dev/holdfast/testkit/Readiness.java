package dev.holdfast.testkit;

import dev.holdfast.launcher.Child;
import dev.holdfast.launcher.LaunchException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for a server that the launcher does not know. */
final class Readiness {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(5);
    private static final String REFUSAL = "Holdfast cannot start:";

    private Readiness() {}

    /** Returns once {@code /v1/ready} answers 200; if it never will, ends the server and throws with the cause. */
    static void await(NodeSetup setup, Child server, BooleanSupplier deployed, BooleanSupplier deploymentFailed) {
        Rest probe = setup.anonymous().withTimeout(Duration.ofSeconds(5));
        BooleanSupplier failed = () -> !server.isAlive() || deploymentFailed.getAsBoolean();
        boolean inTime =
                Child.await(START_TIMEOUT, () -> failed.getAsBoolean() || (deployed.getAsBoolean() && isReady(probe)));
        if (!inTime || failed.getAsBoolean()) {
            server.kill();
            throw new LaunchException(cause(server) + " (see " + setup.logFile() + ")");
        }
    }

    private static boolean isReady(Rest probe) {
        try {
            return probe.get("ready").status() == 200;
        } catch (UncheckedIOException noAnswer) {
            return false;
        }
    }

    private static String cause(Child server) {
        return server.logLines().stream()
                .filter(line -> line.contains(REFUSAL))
                .map(line -> line.substring(line.lastIndexOf(REFUSAL)))
                .findFirst()
                .orElse("Holdfast did not become ready");
    }
}
