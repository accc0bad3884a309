package dev.holdfast.cli;

import dev.holdfast.cli.Signals.Signal;
import dev.holdfast.client.Hold;
import dev.holdfast.client.LossReason;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;

/**
 * Lets a command run for as long as a hold is safe, and no longer. The client's deadline is a tenth of the lease ahead
 * of the service's: SIGKILL comes at that deadline, or sooner if the lease is short, and SIGTERM a grace before it.
 */
final class Supervisor {
    private static final long LONGEST_GRACE = TimeUnit.SECONDS.toNanos(5);
    private static final long TIME_TO_KILL = TimeUnit.SECONDS.toNanos(1);
    private static final long LONGEST_TICK = TimeUnit.MILLISECONDS.toNanos(100);

    private final Watchdog watchdog = new Watchdog();
    private final Queue<Signal> signals = new ConcurrentLinkedQueue<>();
    private final long grace;
    private final long headStart;
    private final long tick;
    private volatile LossReason loss = LossReason.EXPIRED;
    private long killAt;

    /** From now on, a signal to stop interrupts this thread. */
    Supervisor(Duration lease) throws IOException {
        long tenth = lease.toNanos() / 10;
        grace = Math.min(tenth, LONGEST_GRACE);
        headStart = Math.min(tenth, Math.max(0, TIME_TO_KILL - tenth));
        tick = Math.min(grace / 4, LONGEST_TICK);
        Thread main = Thread.currentThread();
        Signals.onStop(signal -> {
            signals.add(signal);
            main.interrupt();
        });
    }

    int exitCodeOfSignal() {
        return Objects.requireNonNull(signals.peek()).exitCode();
    }

    /** Returns the command's exit code, or throws that the lock was lost. Either way, none of its family is left. */
    int run(ProcessBuilder command, Hold hold) throws IOException {
        hold.onLost(reason -> loss = reason);
        if (!signals.isEmpty()) {
            return exitCodeOfSignal();
        }
        try {
            // The command begins only when the watchdog has its id and a timer, since this JVM may stop at any point.
            StartGate gate = new StartGate();
            Process process = watchdog.start(gate.holdBack(command));
            arm(untilKill(hold));
            if (isSafe(hold)) {
                gate.open();
                while (isSafe(hold)) {
                    if (hasEnded(process) && !hasWatchdogStruck()) {
                        return process.exitValue();
                    }
                    forwardSignals();
                }
            }
        } finally {
            watchdog.endFamily(Duration.ofNanos(loss == LossReason.REVOKED ? 0 : grace));
        }
        throw new Failure(
                Exit.LOST,
                "Lost " + String.join(", ", hold.names()) + " because " + Wording.loss(loss)
                        + "; the command was stopped");
    }

    /** Also keeps the watchdog's timer in step with the hold. */
    private boolean isSafe(Hold hold) throws IOException {
        long left = untilKill(hold);
        if (left <= grace || hasWatchdogStruck()) {
            return false;
        }
        boolean deadlineMoved = Math.abs(System.nanoTime() + left - killAt) > tick;
        if (deadlineMoved || !watchdog.isAlive()) {
            arm(left);
        }
        return true;
    }

    private long untilKill(Hold hold) {
        return Math.max(0, hold.timeLeft().toNanos() - headStart);
    }

    private void arm(long left) throws IOException {
        killAt = System.nanoTime() + left;
        watchdog.killAfter(Duration.ofNanos(left));
    }

    /** True only after this process was frozen, when a renewal may have come too late for the watchdog. */
    private boolean hasWatchdogStruck() {
        return System.nanoTime() - killAt >= 0;
    }

    private boolean hasEnded(Process process) {
        try {
            return process.waitFor(tick, TimeUnit.NANOSECONDS);
        } catch (InterruptedException signalled) {
            return false;
        }
    }

    private void forwardSignals() {
        for (Signal signal = signals.poll(); signal != null; signal = signals.poll()) {
            boolean commandHasItAlready = signal == Signal.INT && Terminal.isInForeground();
            if (!commandHasItAlready) {
                watchdog.forward(signal);
            }
        }
    }
}
