package dev.holdfast.workloads;

import java.util.concurrent.atomic.AtomicIntegerArray;

/** Checks that the holders of each of a number of locks never overlap, and that their fences never fall. */
final class Exclusion {
    private static final int NOBODY = 0;

    private final AtomicIntegerArray occupied;
    // Guarded by the lock under test, and published by `occupied`.
    private final long[] fences;
    private final int[] lastClients;

    Exclusion(int locks) {
        occupied = new AtomicIntegerArray(locks);
        fences = new long[locks];
        lastClients = new int[locks];
    }

    /** Returns whether the lock has come from another client. */
    boolean enter(int lock, String name, int client, long fence) {
        if (occupied.getAndSet(lock, 1) != NOBODY) {
            throw new LoadException("Exclusion is broken: two threads held " + name + " at once");
        }
        boolean handedOver = lastClients[lock] != client;
        // A client that kept the lock in its cache has the same fence again.
        if (fence != Driver.Locker.NO_FENCE && fence < fences[lock] + (handedOver ? 1 : 0)) {
            throw new LoadException("The fence of " + name + " went from " + fences[lock] + " to " + fence);
        }
        fences[lock] = fence;
        lastClients[lock] = client;
        return handedOver;
    }

    void leave(int lock) {
        occupied.setRelease(lock, NOBODY);
    }
}
