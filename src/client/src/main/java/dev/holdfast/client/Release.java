package dev.holdfast.client;

import dev.holdfast.protocol.Call;
import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.SequencerInfo;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Gives sequencers back. It keeps trying while their lease lives, as that would otherwise renew them for ever. */
final class Release {
    /** In place of a delay: the caller will {@link #await} the outcome. */
    static final long FOR_CALLER = -1;

    private final Lease lease;
    private final @Nullable Claim claim;
    private @Nullable CompletableFuture<Boolean> outcome;
    private int unconfirmed;
    private boolean unhurried;

    Release(Lease lease, @Nullable Claim claim) {
        this.lease = lease;
        this.claim = claim;
    }

    /** Revokes a sequencer that no live claim owns. */
    static void ofOrphan(Lease lease, SequencerInfo orphan) {
        new Release(lease, null).send(List.of(orphan.token()), 0);
    }

    void send(List<String> tokens, long delay) {
        if (tokens.isEmpty() || !lease.mayLiveAtService()) {
            done();
            return;
        }
        countForOwner(1);
        unconfirmed = tokens.size();
        unhurried = delay > Nanos.MILLISECOND;
        if (delay == FOR_CALLER) {
            outcome = new CompletableFuture<>();
        }
        Outbox outbox = lease.engine.outbox;
        for (int i = 0; i < tokens.size(); i++) {
            Errand errand = new ForOneLock(tokens.get(i));
            if (delay != FOR_CALLER) {
                outbox.add(errand, delay);
            } else if (i < tokens.size() - 1) {
                outbox.add(errand, Nanos.SECOND);
            } else {
                outbox.addForCaller(errand);
            }
        }
    }

    /** Someone is waiting for the lock. */
    void hurry() {
        if (unhurried) {
            unhurried = false;
            lease.engine.outbox.hurry();
        }
    }

    /** Stops a caller from waiting any longer once the lease is over. */
    void checkLease() {
        if (lease.ending() == LossReason.EXPIRED) {
            fail(new ServiceUnavailableException(
                    "The release was not confirmed before the lease ran out; the lock expires with it", true, null));
        } else if (lease.isOver()) {
            done();
        }
    }

    /** Waits, outside the guard, until the release is committed. */
    void await() {
        try {
            if (outcome != null) {
                outcome.join();
            }
        } catch (CompletionException e) {
            throw Acquisition.forThisThread(e);
        }
    }

    private void settleOne() {
        unconfirmed--;
        if (unconfirmed == 0) {
            countForOwner(-1);
            done();
        }
    }

    private void countForOwner(int change) {
        String owner = claim == null ? null : claim.options.ownerLabel();
        if (owner != null) {
            lease.engine.countRelease(owner, change);
        }
    }

    private void done() {
        if (claim != null) {
            lease.forget(claim);
        }
        CompletableFuture<Boolean> awaited = outcome;
        if (awaited != null) {
            lease.engine.guard.afterwards(() -> awaited.complete(true));
        }
    }

    private void fail(HoldfastException failure) {
        CompletableFuture<Boolean> awaited = outcome;
        if (awaited != null) {
            lease.engine.guard.afterwards(() -> awaited.completeExceptionally(failure));
        }
    }

    private final class ForOneLock implements Errand {
        private final String token;

        ForOneLock(String token) {
            this.token = token;
        }

        @Override
        public @Nullable Call call() {
            if (!lease.mayLiveAtService()) {
                settleOne();
                return null;
            }
            return claim != null && claim.wasGranted() ? new Call.Release(token) : new Call.Revoke(token);
        }

        @Override
        public boolean answered(int status, JsonObject result) {
            if (status >= 300 && status != ErrorCode.ENDED.status()) {
                // Repeating would not help. Once forgotten it is an orphan, and a recall brings a token to revoke it.
                fail(HoldfastException.of(status, result));
            }
            settleOne();
            return unconfirmed == 0 && outcome != null;
        }

        @Override
        public boolean failed(HoldfastException failure, boolean hopeless) {
            if (hopeless) {
                fail(failure);
            }
            return true;
        }
    }
}
