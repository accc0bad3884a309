package dev.holdfast.core;

import java.util.function.LongSupplier;

/**
 * What is the same for every step on a node.
 *
 * @param defaults the settings of a lock that is made by use
 * @param autoCreate whether use makes a lock at all
 * @param ids gives sequencer ids: never 0, and never the same twice
 */
public record Rules(Policies policies, Settings defaults, boolean autoCreate, LongSupplier ids) {
    /** The most sequencers that may queue for one lock, and the most that may hold it. */
    public static final int MAX_LINE = 10_000;
}
