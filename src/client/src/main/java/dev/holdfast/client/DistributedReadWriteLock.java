package dev.holdfast.client;

import java.util.concurrent.locks.ReadWriteLock;

/**
 * Shared and exclusive holds of one lock, in one fair line. Both sides are re-entrant.
 *
 * <p>A writer may also take the read lock; its hold then stays exclusive until it has left both. A reader may not take
 * the write lock, for it would wait for itself: {@code lock()} throws {@link DeadlockException} and {@code tryLock}
 * returns false.
 */
public final class DistributedReadWriteLock implements ReadWriteLock {
    private final DistributedLock read;
    private final DistributedLock write;

    DistributedReadWriteLock(DistributedLock read, DistributedLock write) {
        this.read = read;
        this.write = write;
    }

    @Override
    public DistributedLock readLock() {
        return read;
    }

    @Override
    public DistributedLock writeLock() {
        return write;
    }
}
