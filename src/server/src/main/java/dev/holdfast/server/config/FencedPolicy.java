package dev.holdfast.server.config;

import dev.holdfast.core.Policy;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Runs a plug-in on a thread of its own, so that one that throws, hangs or dawdles costs only its own locks their order. */
final class FencedPolicy implements Policy {
    private static final System.Logger LOG = System.getLogger(FencedPolicy.class.getName());
    private static final long PATIENCE_MS = 250;
    /** A plug-in may take one part in this many of the committer's time, and a second ahead of that. */
    private static final long COST = 4;

    private static final long CREDIT_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Policy plugin;
    private final String name;
    private final ExecutorService thread;
    private @Nullable Future<Optional<Candidate>> lastCall;
    private long paidUpAtNanos = System.nanoTime();
    private boolean warned;

    FencedPolicy(Policy plugin) {
        this.plugin = plugin;
        this.name = Objects.requireNonNull(plugin.name(), "a policy has no name");
        this.thread = new ThreadPoolExecutor(0, 1, 5, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), task -> {
            Thread made = new Thread(task, "holdfast-policy");
            made.setDaemon(true);
            return made;
        });
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Optional<Candidate> next(Turn turn) {
        long start = System.nanoTime();
        paidUpAtNanos = start - paidUpAtNanos > 0 ? start : paidUpAtNanos;
        if (paidUpAtNanos - start < CREDIT_NANOS * COST && (lastCall == null || lastCall.isDone())) {
            Turn copy = new Turn(List.copyOf(turn.line()), List.copyOf(turn.holders()), turn.lastClientId());
            lastCall = thread.submit(() -> Objects.requireNonNull(plugin.next(copy), "it answered null"));
            try {
                return lastCall.get(PATIENCE_MS, TimeUnit.MILLISECONDS);
            } catch (ExecutionException | TimeoutException e) {
                LOG.log(warned ? Level.DEBUG : Level.WARNING, "The policy " + name + " failed; serving in order", e);
                warned = true;
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } finally {
                paidUpAtNanos += (System.nanoTime() - start) * COST;
            }
        }
        return Optional.empty();
    }
}
