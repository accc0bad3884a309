package dev.holdfast.protocol;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A sequencer as its own client sees it.
 *
 * @param state {@code queued}, {@code waiting} or {@code held}
 * @param fence only when held
 * @param position from 1, only when not held
 * @param validForMs how long the sequencer lives, counted from when the request was sent
 * @param recalled whether someone is in line behind this holder
 */
public record SequencerInfo(
        String lock,
        long sequencer,
        String state,
        Mode mode,
        @Nullable Long fence,
        @Nullable Long position,
        Instant expiresAt,
        long validForMs,
        String token,
        boolean recalled)
        implements JsonValue {

    public static SequencerInfo read(JsonObject json) {
        return new SequencerInfo(
                json.string("lock"),
                json.number("sequencer"),
                json.string("state"),
                Mode.of(json.optionalString("mode")),
                json.optionalNumber("fence"),
                json.optionalNumber("position"),
                json.time("expiresAt"),
                json.number("validForMs"),
                json.string("token"),
                json.flag("recalled"));
    }

    public boolean granted() {
        return fence != null;
    }

    @Override
    public void writeFields(JsonWriter out) {
        out.put("granted", granted())
                .put("lock", lock)
                .put("sequencer", sequencer)
                .put("state", state)
                .put("mode", mode == Mode.SHARED ? mode.text() : null)
                .put("fence", fence)
                .put("position", position)
                .put("expiresAt", expiresAt)
                .put("validForMs", validForMs)
                .put("token", token)
                .put("recalled", recalled);
    }

    /** Leaves the token out, so that it stays out of logs. */
    @Override
    public String toString() {
        return "sequencer " + sequencer + " of " + JsonObject.quote(lock) + ", " + state;
    }
}
