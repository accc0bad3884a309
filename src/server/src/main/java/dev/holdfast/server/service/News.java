package dev.holdfast.server.service;

import dev.holdfast.core.Changes;
import dev.holdfast.core.Event;
import dev.holdfast.core.Lock;
import dev.holdfast.core.Sequencer;
import dev.holdfast.core.Settle;
import dev.holdfast.server.config.Ids;
import dev.holdfast.server.store.Hint;
import dev.holdfast.server.store.Reading;
import dev.holdfast.server.store.StepWrite;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Routes events to whoever waits for them: directly on this node, and as hints to the others. */
final class News {
    private final Inbox inbox;
    private final Memory memory;
    private final Waits waits;
    private final LeaseStreams streams;
    private final Watches watches;
    private final AtomicBoolean mayHaveMissed = new AtomicBoolean();
    private volatile long node = Ids.next();

    News(Inbox inbox, Memory memory, Waits waits, LeaseStreams streams, Watches watches) {
        this.inbox = inbox;
        this.memory = memory;
        this.waits = waits;
        this.streams = streams;
        this.watches = watches;
    }

    /** Marks the hints whose events this node delivers as it commits them, and so need not read. */
    long node() {
        return node;
    }

    /**
     * A commit failed, but may have gone through with events that nobody here has heard. It may also be waiting for a
     * standby and show only later, so from now on its hints are read like another node's.
     */
    void commitIsInDoubt() {
        node = Ids.next();
        mayHaveMissed.set(true);
    }

    /** True once after each commit that was in doubt. */
    boolean takeDoubt() {
        return mayHaveMissed.getAndSet(false);
    }

    /**
     * Adds hints to a write. They are left even when the listener seems to be here, because a caller whose connection
     * was cut may be on another node by now; but then the other nodes are left to find them at their next poll.
     */
    void addHints(StepWrite write, Lock lock, Changes changes, long now) {
        for (Event event : changes.events()) {
            Sequencer sequencer = event.place().sequencer();
            boolean wasWaiting =
                    sequencer.asking() || event.kind() == Event.Kind.GRANTED || event.kind() == Event.Kind.STIRRED;
            if (sequencer.onLease() || wasWaiting) {
                boolean isHere = (sequencer.onLease() && event.kind() != Event.Kind.STIRRED)
                        ? streams.has(sequencer.claim().lease())
                        : waits.has(sequencer.id());
                write.add(Hint.of(event), node, !isHere);
            }
        }
        if (changes.holdersChanged() && lock.header().watchedUntil() > now) {
            write.add(Hint.changed(lock.name()), node, true);
        }
    }

    /** Delivers an event that this node has committed. */
    void deliver(Event event, Reading reading) {
        switch (event.kind()) {
            case GRANTED -> {
                waits.granted(event.place(), reading);
                streams.granted(event.place());
            }
            case RECALLED -> streams.recalled(event.place());
            case LOST, STIRRED -> follow(Hint.of(event));
        }
    }

    /** Acts on other nodes' hints. A grant is read back and vouched for here, never taken from a hint. */
    void receive(List<Hint> hints) {
        for (Hint hint : hints) {
            // It is known to be out of date, so a short cut would only fail.
            memory.take(hint.lock());
            follow(hint);
        }
    }

    private void follow(Hint hint) {
        switch (hint.kind()) {
            case GRANTED -> {
                waits.stir(hint.sequencerId(), List.of());
                streams.confirm(hint);
            }
            case RECALLED -> streams.confirm(hint);
            case LOST -> {
                waits.stir(hint.sequencerId(), hint.cycle());
                streams.lost(hint);
            }
            case STIRRED -> {
                if (!waits.has(hint.sequencerId())) {
                    streams.remind(hint);
                }
                waits.stir(hint.sequencerId(), List.of());
            }
            case CHANGED -> watches.changed(hint.lock());
            case DUE -> inbox.submit(new Settle(hint.lock()));
        }
    }
}
