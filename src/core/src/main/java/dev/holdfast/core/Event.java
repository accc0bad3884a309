package dev.holdfast.core;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * News for a sequencer's client, other than the reply to the command that caused it.
 *
 * @param ending why it was lost
 * @param cycle the deadlock that it was ended to break
 */
public record Event(Kind kind, Place place, @Nullable Ending ending, List<Deadlocks.Link> cycle) {

    /** What happened. */
    public enum Kind {
        /** It stands for a recall too, if its place says so. */
        GRANTED,
        RECALLED,
        LOST,
        /** Its wait ran out, or its turn came on one lock of a group: whoever waits for it should look again. */
        STIRRED
    }

    Event(Kind kind, Place place) {
        this(kind, place, null, List.of());
    }
}
