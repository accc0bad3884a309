package dev.holdfast.protocol;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A sequencer as others see it.
 *
 * @param since when it was granted or, if not held, when it joined the line
 * @param cached whether its client keeps locks while idle
 * @param evicted whether it was evicted, and only blocks the line until it releases or expires
 */
public record LineEntry(
        long sequencer,
        String state,
        Mode mode,
        String clientId,
        @Nullable String owner,
        @Nullable String note,
        Instant expiresAt,
        @Nullable Long fence,
        Instant since,
        boolean cached,
        boolean evicted)
        implements JsonValue {

    public static LineEntry read(JsonObject json) {
        return new LineEntry(
                json.number("sequencer"),
                json.string("state"),
                Mode.of(json.optionalString("mode")),
                json.string("clientId"),
                json.optionalString("owner"),
                json.optionalString("note"),
                json.time("expiresAt"),
                json.optionalNumber("fence"),
                json.time("since"),
                json.flag("cached"),
                json.flag("evicted"));
    }

    @Override
    public void writeFields(JsonWriter out) {
        out.put("sequencer", sequencer)
                .put("state", state)
                .put("mode", mode.text())
                .put("clientId", clientId)
                .put("owner", owner)
                .put("note", note)
                .put("expiresAt", expiresAt)
                .put("fence", fence)
                .put("since", since)
                .flag("cached", cached)
                .flag("evicted", evicted);
    }
}
