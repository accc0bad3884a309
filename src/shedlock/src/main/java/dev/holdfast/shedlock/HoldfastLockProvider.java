package dev.holdfast.shedlock;

import dev.holdfast.client.Attempt;
import dev.holdfast.client.HoldfastException;
import dev.holdfast.client.LockClient;
import dev.holdfast.client.RestApi;
import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.Limits;
import dev.holdfast.protocol.Mode;
import dev.holdfast.protocol.Terms;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import net.javacrumbs.shedlock.core.AbstractSimpleLock;
import net.javacrumbs.shedlock.core.ExtensibleLockProvider;
import net.javacrumbs.shedlock.core.LockConfiguration;
import net.javacrumbs.shedlock.core.SimpleLock;
import net.javacrumbs.shedlock.support.Utils;

/**
 * A ShedLock {@code LockProvider}. {@code lockAtMostFor} is the sequencer's lifetime, from 1 s (less is rounded up) to
 * 24 h, and {@code lockAtLeastFor} its minimum hold. Both run on the database's clock, and as with any provider the lock
 * is not renewed unless it is extended.
 */
public final class HoldfastLockProvider implements ExtensibleLockProvider {
    private final RestApi api;

    /** The caller keeps the client, and closes it. */
    public HoldfastLockProvider(LockClient client) {
        this.api = client.api();
    }

    /**
     * Takes the lock if it is free.
     *
     * @throws HoldfastException if the service refuses or cannot be reached; ShedLock then does not run the task
     */
    @Override
    public Optional<SimpleLock> lock(LockConfiguration configuration) {
        long minHoldMs = configuration.getLockAtLeastFor().toMillis();
        Terms terms = new Terms(
                ttl(configuration).toMillis(), null, null, Utils.getHostname(), null, Mode.EXCLUSIVE, minHoldMs);
        Attempt attempt =
                api.acquire(configuration.getName(), terms, Duration.ZERO).value();
        return attempt.granted()
                ? Optional.of(new Held(configuration, attempt.sequencer().token(), System.nanoTime()))
                : Optional.empty();
    }

    private static Duration ttl(LockConfiguration configuration) {
        Duration atMost = configuration.getLockAtMostFor();
        if (atMost.compareTo(Duration.ofMillis(Limits.MAX_TTL_MS)) > 0) {
            throw new IllegalArgumentException("lockAtMostFor of " + configuration.getName() + " is " + atMost
                    + ", but the limit is 24 hours; extend the lock to keep it longer");
        }
        return Duration.ofMillis(Math.max(atMost.toMillis(), Limits.MIN_TTL_MS));
    }

    private final class Held extends AbstractSimpleLock {
        private final String token;
        /** The service knows only the first {@code lockAtLeastFor}. That of an extension is kept by releasing late. */
        private final long keepUntilNanos;

        Held(LockConfiguration configuration, String token, long keepUntilNanos) {
            super(configuration);
            this.token = token;
            this.keepUntilNanos = keepUntilNanos;
        }

        @Override
        protected void doUnlock() {
            long early = keepUntilNanos - System.nanoTime();
            if (early > 0) {
                CompletableFuture.delayedExecutor(early, TimeUnit.NANOSECONDS).execute(() -> api.release(token));
            } else {
                api.release(token);
            }
        }

        @Override
        protected Optional<SimpleLock> doExtend(LockConfiguration extended) {
            try {
                String renewed = api.keepAlive(token, ttl(extended)).value().token();
                long keepUntil =
                        System.nanoTime() + extended.getLockAtLeastFor().toNanos();
                return Optional.of(new Held(extended, renewed, keepUntil));
            } catch (HoldfastException e) {
                if (e.code() == ErrorCode.ENDED) {
                    return Optional.empty();
                }
                throw e;
            }
        }
    }
}
