package dev.holdfast.client;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** One caller's wish for a lock, from the call to its outcome. It outlives a claim whose lease is lost. */
final class Acquisition {
    final List<String> names;
    final boolean several;
    final LockOptions options;
    final long waitUntil;
    final boolean blocking;

    private final Engine engine;
    private final CompletableFuture<Optional<Hold>> outcome = new CompletableFuture<>();
    private boolean settled;
    private @Nullable Claim claim;
    private @Nullable Hold granted;

    Acquisition(Engine engine, List<String> names, boolean several, LockOptions options, long wait, boolean blocking) {
        this.engine = engine;
        this.names = names;
        this.several = several;
        this.options = options;
        this.waitUntil = System.nanoTime() + wait;
        this.blocking = blocking;
    }

    Optional<Hold> await() throws InterruptedException {
        try {
            return outcome.get();
        } catch (InterruptedException e) {
            abandon();
            throw e;
        } catch (ExecutionException e) {
            throw forThisThread(e);
        }
    }

    Optional<Hold> awaitUninterruptibly() {
        try {
            return outcome.join();
        } catch (CompletionException e) {
            throw forThisThread(e);
        }
    }

    /** A future of the user's own, so that nothing chained to it runs on a thread that the client depends on. */
    CompletableFuture<Hold> asFuture() {
        CompletableFuture<Hold> future = new CompletableFuture<>();
        var unusedDelivery = outcome.whenCompleteAsync(
                (hold, failure) -> {
                    if (failure != null) {
                        future.completeExceptionally(failure);
                    } else if (!future.complete(hold.orElseThrow())) {
                        abandon();
                    }
                },
                Background::run);
        var unusedCancellation = future.whenComplete((hold, failure) -> {
            if (failure != null) {
                abandon();
            }
        });
        return future;
    }

    static RuntimeException forThisThread(Exception wrapper) {
        return wrapper.getCause() instanceof HoldfastException failure ? failure.copy() : Engine.closedFailure();
    }

    /** The caller has gone without the hold, whether or not there is one by now. */
    private void abandon() {
        engine.guard.run(() -> {
            if (granted != null) {
                granted.closeInBackground();
            } else if (!settled && claim != null) {
                claim.withdraw();
            }
            settled = true;
        });
    }

    // The rest runs under the guard.

    boolean isSettled() {
        return settled;
    }

    void madeClaim(Claim made) {
        claim = made;
    }

    void grant(Hold hold) {
        granted = hold;
        settle(Optional.of(hold));
    }

    /** The service has ended the wait. That is early only if the wait was longer than one call may ask for. */
    void timedOut() {
        if (Nanos.passed(waitUntil)) {
            settle(Optional.empty());
        } else {
            engine.claim(this, false);
        }
    }

    /** The claim came to nothing through no decision about the lock. */
    void startAgain() {
        if (Nanos.passed(waitUntil + engine.transport.patience() + engine.settings.leaseMs() * Nanos.MILLISECOND)) {
            fail(new ServiceUnavailableException("The service answers too slowly to keep a lease", true, null));
        } else if (!settled) {
            engine.claim(this, false);
        }
    }

    void fail(RuntimeException failure) {
        settled = true;
        engine.guard.afterwards(() -> outcome.completeExceptionally(failure));
    }

    private void settle(Optional<Hold> result) {
        settled = true;
        engine.guard.afterwards(() -> outcome.complete(result));
    }
}
