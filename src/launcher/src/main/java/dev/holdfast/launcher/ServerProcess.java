package dev.holdfast.launcher;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A server that runs as a child process, and can be started again after it has ended. */
public abstract class ServerProcess {
    private final String name;
    private volatile @Nullable Child latest;

    ServerProcess(String name) {
        this.name = name;
    }

    public final boolean isRunning() {
        Child current = latest;
        return current != null && current.isAlive();
    }

    /** The process of the latest start. */
    public final ProcessHandle process() {
        return started().handle();
    }

    public final CompletableFuture<?> onExit() {
        return started().onExit();
    }

    /** Ends the process and its descendants with SIGKILL. */
    public final void kill() {
        started().kill();
    }

    final void runsAs(Child child) {
        latest = child;
    }

    final boolean wasStarted() {
        return latest != null;
    }

    final Child started() {
        Child current = latest;
        if (current == null) {
            throw new IllegalStateException(name + " was never started");
        }
        return current;
    }
}
