package dev.holdfast.core;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** One lock's state. A {@link Step} changes it in place, so it must be thrown away if that step is not committed. */
public final class Lock {
    private final String name;
    private final Line line = new Line();

    Header.@Nullable Definition definition;
    long nextNumber;
    long lastFence;
    String lastClientId;
    long delayedUntil;
    long watchedUntil;
    long calledId;
    long dueAt;

    /** No sequencer's own expiry or wait ends before this, so a long line need not be searched on every call. */
    long quietUntil;
    /** What all holders are up to date with: whether anyone is in line. Null if that is not known. */
    @Nullable
    Boolean holdersKnowWanted;

    public Lock(String name, Header header, Collection<Sequencer> sequencers) {
        this.name = name;
        definition = header.definition();
        nextNumber = header.nextNumber();
        lastFence = header.lastFence();
        lastClientId = header.lastClientId();
        delayedUntil = header.delayedUntil();
        watchedUntil = header.watchedUntil();
        calledId = header.calledId();
        dueAt = header.dueAt();
        sequencers.forEach(sequencer -> line.replace(sequencer.number(), sequencer));
    }

    public String name() {
        return name;
    }

    public Line line() {
        return line;
    }

    public Header header() {
        return new Header(definition, nextNumber, lastFence, lastClientId, delayedUntil, watchedUntil, calledId, dueAt);
    }
}
