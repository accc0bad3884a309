package dev.holdfast.server.store;

import dev.holdfast.core.Deadlocks;
import dev.holdfast.core.Ending;
import dev.holdfast.core.Event;
import dev.holdfast.core.Sequencer;
import dev.holdfast.protocol.CycleStep;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * News about a lock, for a node that may have a caller who waits for it.
 *
 * @param sequencerId 0 for news about the lock as a whole
 */
public record Hint(
        Kind kind,
        String lock,
        long sequencerId,
        long number,
        long lease,
        @Nullable String claimId,
        @Nullable String ending,
        List<CycleStep> cycle) {

    /** The kinds of {@link Event}, and two that concern a lock as a whole. */
    public enum Kind {
        GRANTED,
        RECALLED,
        LOST,
        STIRRED,
        /** A watched lock's holders changed. */
        CHANGED,
        /** A DBA left an order on the lock. */
        DUE;

        private final String text = name().toLowerCase(Locale.ROOT);

        public String text() {
            return text;
        }
    }

    public static Hint of(Event event) {
        Sequencer sequencer = event.place().sequencer();
        Ending ending = event.ending();
        return new Hint(
                Kind.valueOf(event.kind().name()),
                event.place().lock(),
                sequencer.id(),
                sequencer.number(),
                sequencer.claim().lease(),
                sequencer.claim().claimId(),
                ending == null ? null : ending.text(),
                event.cycle().stream().map(Hint::step).toList());
    }

    public static Hint changed(String lock) {
        return new Hint(Kind.CHANGED, lock, 0, 0, 0, null, null, List.of());
    }

    private static CycleStep step(Deadlocks.Link link) {
        return new CycleStep(link.clientId(), link.owner(), link.lock());
    }
}
