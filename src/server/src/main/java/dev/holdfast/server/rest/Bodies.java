package dev.holdfast.server.rest;

import dev.holdfast.core.Claim;
import dev.holdfast.core.Outcome;
import dev.holdfast.core.Place;
import dev.holdfast.core.Sequencer;
import dev.holdfast.core.Settings;
import dev.holdfast.core.Ticket;
import dev.holdfast.protocol.JsonValue;
import dev.holdfast.protocol.LineEntry;
import dev.holdfast.protocol.LockInfo;
import dev.holdfast.protocol.LockSettings;
import dev.holdfast.protocol.Mode;
import dev.holdfast.protocol.SequencerInfo;
import dev.holdfast.server.store.Timestamps;
import dev.holdfast.server.token.LockTokens;
import java.util.List;

/** The rules' values in the API's shapes. */
final class Bodies {
    private Bodies() {}

    /** A sequencer for its own client, with a fresh token. */
    static JsonValue sequencer(Place place, LockTokens tokens, long validForMs) {
        Sequencer sequencer = place.sequencer();
        Ticket ticket = place.ticket();
        SequencerInfo info = new SequencerInfo(
                place.lock(),
                sequencer.number(),
                sequencer.state(),
                mode(sequencer),
                sequencer.held() ? ticket.fence() : null,
                sequencer.held() ? null : (long) place.position(),
                Timestamps.instant(ticket.expiresAt()),
                validForMs,
                tokens.sign(ticket),
                place.recalled());
        // A caching client needs to know that the hold cannot last, so as not to hand out the rest of it.
        return place.maxHoldMs() == null ? info : out -> info.writeFields(out.put("maxHoldMs", place.maxHoldMs()));
    }

    static LockInfo lock(Outcome.Described lock) {
        Settings settings = lock.settings();
        return new LockInfo(
                lock.name(),
                new LockSettings(
                        settings.policy(),
                        (long) settings.permits(),
                        settings.lockDelayMs() == 0 ? null : settings.lockDelayMs(),
                        settings.maxHoldMs(),
                        settings.recallGraceMs()),
                entries(lock.holders()),
                entries(lock.queue()),
                lock.nextNumber(),
                lock.delayedUntil() == 0 ? null : Timestamps.instant(lock.delayedUntil()));
    }

    static List<LineEntry> entries(List<Place> places) {
        return places.stream().map(Bodies::entry).toList();
    }

    private static LineEntry entry(Place place) {
        Sequencer sequencer = place.sequencer();
        Claim claim = sequencer.claim();
        Sequencer.Grant grant = sequencer.grant();
        return new LineEntry(
                sequencer.number(),
                sequencer.state(),
                mode(sequencer),
                claim.clientId(),
                claim.owner(),
                claim.note(),
                Timestamps.instant(place.expiresAt()),
                grant == null ? null : grant.fence(),
                Timestamps.instant(grant == null ? sequencer.joinedAt() : grant.at()),
                claim.cached() && grant != null,
                sequencer.evicted());
    }

    private static Mode mode(Sequencer sequencer) {
        return sequencer.shared() ? Mode.SHARED : Mode.EXCLUSIVE;
    }
}
