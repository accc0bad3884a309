package dev.holdfast.server.store;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Between the rules' microseconds and {@link Instant}. */
public final class Timestamps {
    private Timestamps() {}

    public static Instant instant(long micros) {
        return Instant.ofEpochSecond(micros / 1_000_000, micros % 1_000_000 * 1000);
    }

    static long micros(Instant time) {
        return time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
    }

    static long micros(@Nullable Instant time, long absent) {
        return time == null ? absent : micros(time);
    }
}
