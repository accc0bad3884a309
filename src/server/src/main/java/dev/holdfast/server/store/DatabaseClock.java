package dev.holdfast.server.store;

/**
 * A guess at the database's clock that errs on the early side, from its last readings and this node's monotonic clock.
 * It sets alarms and proposes a time for the short cut; the database checks it before anything is decided by it.
 */
public final class DatabaseClock {
    /** The two clocks may drift apart by up to one part in this many. */
    private static final long DRIFT = 2_000;

    private record Anchor(long micros, long nanos) {
        long at(long nowNanos) {
            long elapsed = (nowNanos - nanos) / 1000;
            return micros + elapsed - elapsed / DRIFT;
        }
    }

    private volatile Anchor anchor = new Anchor(0, System.nanoTime());

    DatabaseClock() {}

    public long now() {
        return anchor.at(System.nanoTime());
    }

    /** How long until {@link #now} reaches this time. */
    public long nanosUntil(long micros) {
        long left = Math.max(0, micros - now());
        return (left + left / (DRIFT - 1) + 1) * 1000;
    }

    /** Takes in a reading whose reply has just come. A slow reply says less than what is known already. */
    Reading read(long micros, long sentNanos) {
        long nowNanos = System.nanoTime();
        Anchor known = anchor;
        boolean ranAhead = known.at(sentNanos) > micros;
        if (ranAhead || known.at(nowNanos) < micros) {
            anchor = new Anchor(micros, nowNanos);
        }
        return new Reading(micros, sentNanos);
    }
}
