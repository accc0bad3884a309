package dev.holdfast.client;

import dev.holdfast.protocol.ErrorCode;
import java.util.concurrent.ThreadLocalRandom;

/** The failures of one call so far: how long to pause, and when to give up. */
final class Retries {
    private static final long FIRST_PAUSE = 20 * Nanos.MILLISECOND;
    private static final long LONGEST_PAUSE = Nanos.SECOND;
    private static final int MAX_DOUBLINGS = 6;

    private final Transport transport;
    private final long countFrom;
    private int failures;

    /** @param countFrom when the time allowed for retries starts to run */
    Retries(Transport transport, long countFrom) {
        this.transport = transport;
        this.countFrom = countFrom;
    }

    /** Counts a failure, and returns the pause before the next attempt: none until every server has had its turn. */
    long pauseAfter(HoldfastException failure) {
        failures++;
        if (failure.code() == ErrorCode.OVERLOADED) {
            return LONGEST_PAUSE + jittered(LONGEST_PAUSE / 2);
        }
        int rounds = failures / transport.serverCount();
        return rounds == 0 ? 0 : jittered(Math.min(LONGEST_PAUSE, FIRST_PAUSE << Math.min(rounds - 1, MAX_DOUBLINGS)));
    }

    boolean exhausted() {
        return failures >= transport.serverCount() && Nanos.passed(countFrom + transport.patience());
    }

    private static long jittered(long pause) {
        return ThreadLocalRandom.current().nextLong(pause / 2, pause);
    }
}
