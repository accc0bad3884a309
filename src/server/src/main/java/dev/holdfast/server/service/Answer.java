package dev.holdfast.server.service;

import dev.holdfast.core.Outcome;
import dev.holdfast.protocol.CycleStep;
import dev.holdfast.server.store.Reading;
import java.util.List;

/**
 * A command's outcome, once it is committed.
 *
 * @param cycle the deadlock for which the call's wait was ended; else empty
 */
public record Answer(Outcome outcome, Reading reading, List<CycleStep> cycle) {
    Answer(Outcome outcome, Reading reading) {
        this(outcome, reading, List.of());
    }
}
