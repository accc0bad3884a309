package dev.holdfast.server.store;

import dev.holdfast.core.Header;
import dev.holdfast.core.Lock;
import java.util.List;

/** A lock, with what the store needs to write it back. */
public final class StoredLock {
    private final Lock lock;

    /** The row's version, or 0 if there is no row. */
    long version;
    /** The number of the holder that is on the lock's row, or 0. */
    long rowHolder;

    StoredLock(Lock lock, long version, long rowHolder) {
        this.lock = lock;
        this.version = version;
        this.rowHolder = rowHolder;
    }

    /** A name that is taken to have no row. The write checks that, and that no cleaned-up fence is above the floor. */
    public static StoredLock absent(String name, long fenceFloor) {
        return new StoredLock(new Lock(name, Header.unused(fenceFloor), List.of()), 0, 0);
    }

    public Lock lock() {
        return lock;
    }

    public boolean hasVersionOf(StoredLock other) {
        return version == other.version;
    }

    public boolean hasRow() {
        return version != 0;
    }
}
