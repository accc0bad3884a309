package dev.holdfast.core;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the commands of one step did to one lock, apart from its header. */
public final class Changes {
    /** One place in the line, before and after the step; null where it was empty. */
    public record Edit(
            long number,
            @Nullable Sequencer before,
            @Nullable Sequencer after) {}

    /** A sequencer that ended. */
    public record Ended(Sequencer sequencer, Ending ending, long at) {}

    final List<Edit> edits = new ArrayList<>(2);
    final List<Ended> ended = new ArrayList<>(0);
    final List<Event> events = new ArrayList<>(0);
    final List<Sequencer> grants = new ArrayList<>(1);
    int recalls;
    boolean headerChanged;
    boolean vouches;
    boolean holdersChanged;
    long validUntil = Micros.NEVER;

    public List<Edit> edits() {
        return edits;
    }

    public List<Ended> ended() {
        return ended;
    }

    public List<Event> events() {
        return events;
    }

    /** Whether a reply says that the lock's state is durable, which an earlier commit may have failed to make sure of. */
    public boolean vouches() {
        return vouches;
    }

    /** Whether the lock has changed at all. */
    public boolean mustWrite() {
        return headerChanged || holdersChanged || !edits.isEmpty();
    }

    public boolean headerChanged() {
        return headerChanged;
    }

    /** The sequencers that were granted, in order. */
    public List<Sequencer> grants() {
        return grants;
    }

    /** How many holders came to have someone in line behind them. */
    public int recalls() {
        return recalls;
    }

    public boolean holdersChanged() {
        return holdersChanged;
    }

    /** The step's decisions would have been the same at any time from the step's own until this. */
    public long validUntil() {
        return validUntil;
    }
}
