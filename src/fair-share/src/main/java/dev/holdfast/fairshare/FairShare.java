package dev.holdfast.fairshare;

import dev.holdfast.core.Policy;
import java.util.Comparator;
import java.util.Optional;

/**
 * Gives clients turns, so that one with many waiters cannot crowd out one with few. The turn goes round the clients in
 * the order of their ids, and to each client's oldest waiter.
 */
public final class FairShare implements Policy {
    @Override
    public String name() {
        return "fair-share";
    }

    @Override
    public Optional<Candidate> next(Turn turn) {
        Comparator<Candidate> stillToComeThisRound =
                Comparator.comparing(candidate -> candidate.clientId().compareTo(turn.lastClientId()) <= 0);
        return turn.line().stream()
                .filter(Candidate::asking)
                .min(stillToComeThisRound.thenComparing(Candidate::clientId).thenComparingLong(Candidate::number));
    }
}
