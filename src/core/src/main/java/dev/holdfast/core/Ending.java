package dev.holdfast.core;

import java.util.Locale;

/** How a sequencer ended. */
public enum Ending {
    RELEASED,
    REVOKED,
    EXPIRED,
    EVICTED,
    TIMEOUT,
    DEADLOCK;

    private final String text = name().toLowerCase(Locale.ROOT);

    public String text() {
        return text;
    }
}
