package dev.holdfast.workloads;

/** One way of using one lock service. */
public interface Driver {
    /** Opens the client with this index, which that many threads will share. */
    Client connect(int index, int threads) throws Exception;

    /** What one process of an application would have: a session, a pool of connections. */
    interface Client extends AutoCloseable {
        /** A locker for one thread. */
        Locker locker() throws Exception;

        @Override
        default void close() {}
    }

    /** Holds one lock at a time. */
    interface Locker extends AutoCloseable {
        long NO_FENCE = 0;

        /** Waits for the lock, and returns its fence or {@link #NO_FENCE}. */
        long lock(String name) throws Exception;

        void unlock() throws Exception;

        /** Makes the name one that the service already knows. */
        default void create(String name) throws Exception {
            lock(name);
            unlock();
        }

        @Override
        default void close() {}
    }
}
