package dev.holdfast.core;

import java.util.List;

/** Something that a {@link Step} can run. */
public sealed interface Command permits Action {
    /** The locks that it reads or changes, all in one commit. */
    List<String> locks();

    /** A shared lease that it needs beyond those in the locks' lines, or 0. */
    default long lease() {
        return 0;
    }

    /** Whether it makes its lock if there is none. */
    default boolean mayCreate() {
        return false;
    }

    /** Whether its caller is prepared to wait for a lock. */
    default boolean mayWait() {
        return false;
    }

    /** Whether it adds to the service's work. Under overload the others, which keep or end holds, go first. */
    default boolean isNewWork() {
        return false;
    }
}
