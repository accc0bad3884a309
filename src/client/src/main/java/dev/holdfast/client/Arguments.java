package dev.holdfast.client;

import dev.holdfast.protocol.Limits;
import dev.holdfast.protocol.ProblemException;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Applies the API's limits before anything is sent, and reports a breach the way Java callers expect. */
final class Arguments {
    private Arguments() {}

    static <T> T checked(Supplier<T> construction) {
        try {
            return construction.get();
        } catch (ProblemException e) {
            throw new IllegalArgumentException(e.detail(), e);
        }
    }

    static String name(String name) {
        return checked(() -> Limits.name("The lock's name", Objects.requireNonNull(name, "The lock's name is null")));
    }

    static void text(String what, @Nullable String text, int maxBytes) {
        try {
            Limits.text(what, text, maxBytes);
        } catch (ProblemException e) {
            throw new IllegalArgumentException(e.detail(), e);
        }
    }

    /** Returns the duration in nanoseconds. */
    static long notNegative(String what, Duration duration) {
        if (duration.isNegative()) {
            throw new IllegalArgumentException(what + " must not be negative, but is " + duration);
        }
        return Nanos.of(duration);
    }

    /** Returns the duration in milliseconds. */
    static long between(String what, Duration duration, long minMs, long maxMs) {
        if (duration.compareTo(Duration.ofMillis(minMs)) < 0 || duration.compareTo(Duration.ofMillis(maxMs)) > 0) {
            throw new IllegalArgumentException(
                    what + " must be from " + minMs + " ms to " + maxMs + " ms, but is " + duration);
        }
        return duration.toMillis();
    }
}
