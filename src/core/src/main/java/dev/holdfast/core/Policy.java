package dev.holdfast.core;

import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/**
 * Decides whose turn it is. A policy only picks: the rules grant the lock if the pick is asking and fits beside the
 * holders, so no policy can break exclusion. If it throws, picks nobody, or picks something that is not in the line, the head of the
 * line has the turn.
 *
 * <p>Implementations are found by {@link ServiceLoader}. They should be quick and keep no state, because any
 * node may ask, and may ask twice.
 */
public interface Policy {
    /** The lower-case name that a lock's {@code policy} setting uses. */
    String name();

    /** Picks one of {@code turn.line()}. A pick that is not asking keeps the lock free for itself. */
    Optional<Candidate> next(Turn turn);

    /** A sequencer in a lock's line. */
    interface Candidate {
        long number();

        String clientId();

        /** False for one that has a place but is not asking for the lock. */
        boolean asking();

        boolean shared();
    }

    /**
     * What a policy may look at.
     *
     * @param line those who do not hold the lock, by rising number; never empty
     * @param lastClientId the client of the latest grant; empty text before the first
     */
    record Turn(List<Candidate> line, List<Candidate> holders, String lastClientId) {}
}
