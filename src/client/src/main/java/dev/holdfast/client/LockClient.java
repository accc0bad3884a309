package dev.holdfast.client;

import dev.holdfast.protocol.Call;
import dev.holdfast.protocol.LockInfo;
import dev.holdfast.protocol.Mode;
import dev.holdfast.protocol.Terms;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Takes locks from a Holdfast service and keeps them alive. It is thread-safe; make one and share it.
 *
 * <pre>{@code
 * try (LockClient client = LockClient.builder().url(url).auth(() -> jwt).build();
 *         Hold hold = client.acquire("files/report.txt")) {
 *     store.write(data, hold.fence());
 * }
 * }</pre>
 *
 * <p>Each acquire is a claim of its own, so threads of one client exclude each other, and a thread that acquires a lock
 * twice waits for itself. For a re-entrant lock use {@link #lock}.
 *
 * <p>Every way to acquire fails alike, leaving nothing held and no place in line:
 *
 * <ul>
 *   <li>{@link IllegalArgumentException}: the name is empty, over 512 bytes or has a control character.
 *   <li>{@link ServiceUnavailableException}: no server answers. Try again later.
 *   <li>{@link HoldfastException}: refused, or evicted from the line. Its description says what to do.
 *   <li>{@link IllegalStateException}: the client is closed.
 * </ul>
 */
public final class LockClient implements AutoCloseable {
    private final Engine engine;
    private final RestApi api;
    private final ThreadHolds threadHolds = new ThreadHolds();
    private final Set<Watch> watches = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    LockClient(Engine engine) {
        this.engine = engine;
        this.api = new RestApi(engine);
    }

    /** Starts to describe a client. It needs a URL and a bearer token. */
    public static LockClientBuilder builder() {
        return new LockClientBuilder();
    }

    /** Waits as long as it takes for the lock, and holds it exclusively. */
    public Hold acquire(String name) throws InterruptedException {
        return acquire(name, LockOptions.DEFAULT);
    }

    /** Waits as long as it takes for the lock. */
    public Hold acquire(String name, LockOptions options) throws InterruptedException {
        checkInterrupt();
        Hold cached = engine.reuse(name, options);
        return cached != null
                ? cached
                : start(name, options, Nanos.FOREVER, true).await().orElseThrow();
    }

    /** Like {@link #tryAcquire(String, Duration, LockOptions)}, for an exclusive hold. */
    public Optional<Hold> tryAcquire(String name, Duration wait) throws InterruptedException {
        return tryAcquire(name, wait, LockOptions.DEFAULT);
    }

    /**
     * Takes the lock if it can be had within the wait, which may be zero. The wait is for the lock: reaching the service
     * comes on top, and so does up to a second for another client to give up an idle cached lock.
     *
     * @return empty if the lock stayed busy
     */
    public Optional<Hold> tryAcquire(String name, Duration wait, LockOptions options) throws InterruptedException {
        long nanos = Arguments.notNegative("The wait", wait);
        checkInterrupt();
        Hold cached = engine.reuse(name, options);
        return cached != null
                ? Optional.of(cached)
                : start(name, options, nanos, true).await();
    }

    /** Like {@link #acquireAsync(String, LockOptions)}, for an exclusive hold. */
    public CompletableFuture<Hold> acquireAsync(String name) {
        return acquireAsync(name, LockOptions.DEFAULT);
    }

    /**
     * Waits for the lock without a thread. Cancelling this future, or its {@link CompletableFuture#orTimeout}, withdraws
     * the claim; doing so to a future derived from it does not.
     */
    public CompletableFuture<Hold> acquireAsync(String name, LockOptions options) {
        Hold cached = engine.reuse(name, options);
        return cached != null
                ? CompletableFuture.completedFuture(cached)
                : start(name, options, Nanos.FOREVER, false).asFuture();
    }

    /** Like {@link #acquireAll(Collection, LockOptions)}, for exclusive holds. */
    public Hold acquireAll(Collection<String> names) throws InterruptedException {
        return acquireAll(names, LockOptions.DEFAULT);
    }

    /**
     * Waits for up to 100 different locks, all or none. Two such calls never deadlock, whatever the order of the names.
     * The hold is lost if any one of the locks is.
     */
    public Hold acquireAll(Collection<String> names, LockOptions options) throws InterruptedException {
        return awaitAll(names, options, Nanos.FOREVER).orElseThrow();
    }

    /** Takes all the locks if they can be had within the wait, or else none. */
    public Optional<Hold> tryAcquireAll(Collection<String> names, Duration wait, LockOptions options)
            throws InterruptedException {
        return awaitAll(names, options, Arguments.notNegative("The wait", wait));
    }

    /** The lock as a re-entrant {@link java.util.concurrent.locks.Lock} that detects deadlocks. */
    public DistributedLock lock(String name) {
        return new DistributedLock(this, threadHolds, Arguments.name(name), Mode.EXCLUSIVE);
    }

    /** The lock as a re-entrant {@link java.util.concurrent.locks.ReadWriteLock}, whose write lock is {@link #lock}. */
    public DistributedReadWriteLock readWriteLock(String name) {
        DistributedLock write = lock(name);
        return new DistributedReadWriteLock(new DistributedLock(this, threadHolds, name, Mode.SHARED), write);
    }

    /** The lock as an election, whose holder is the leader. */
    public Election election(String name) {
        return new Election(this, Arguments.name(name));
    }

    /**
     * Tells the listener the lock's state now, and after each change of holder. The calls come in order, on a thread of
     * the watch's own.
     *
     * @throws HoldfastException if the watch cannot be started; once started it reconnects by itself
     */
    public Watch watch(String name, Consumer<LockInfo> listener) {
        Watch watch = new Watch(engine.transport, Arguments.name(name), listener, watches::remove);
        watches.add(watch);
        if (closed) {
            watch.close();
            throw Engine.closedFailure();
        }
        watch.start();
        return watch;
    }

    /** The rest of the REST API. Sequencers taken through it are not on the client's lease. */
    public RestApi api() {
        return api;
    }

    /**
     * Gives up everything on the client's lease, ends its watches and fails its waits. Close holds first: any still open
     * is {@linkplain LossReason#CLIENT_CLOSED lost} at once. This never throws; if the service cannot be reached, the
     * locks are free when the lease expires.
     */
    @Override
    public void close() {
        closed = true;
        watches.forEach(Watch::close);
        engine.close();
    }

    /** For the {@link DistributedLock} methods that an interrupt must not cost their place in line. */
    Optional<Hold> acquireUninterruptibly(String name, long wait, LockOptions options) {
        Hold cached = engine.reuse(name, options);
        return cached != null
                ? Optional.of(cached)
                : start(name, options, wait, true).awaitUninterruptibly();
    }

    private Acquisition start(String name, LockOptions options, long wait, boolean blocking) {
        options.check();
        return engine.start(List.of(Arguments.name(name)), false, options, wait, blocking);
    }

    private Optional<Hold> awaitAll(Collection<String> names, LockOptions options, long wait)
            throws InterruptedException {
        options.check();
        List<String> checked = Arguments.checked(
                () -> new Call.Acquire(List.copyOf(names), true, Terms.DEFAULT, 0, false, false).locks());
        checkInterrupt();
        return engine.start(checked, true, options, wait, true).await();
    }

    static void checkInterrupt() throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
    }
}
