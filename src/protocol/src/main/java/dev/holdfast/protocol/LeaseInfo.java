package dev.holdfast.protocol;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A shared lease, just made or renewed. */
public record LeaseInfo(String lease, Instant expiresAt, long validForMs, List<Uncovered> uncovered)
        implements JsonValue {

    /**
     * A sequencer that this renewal does not extend.
     *
     * @param reason {@code evicted}, or {@code capped} by {@code maxHoldMs} or {@code recallGraceMs}
     * @param validForMs what is left of its own life, counted like the lease's
     */
    public record Uncovered(
            String lock, long sequencer, @Nullable String claimId, String reason, Instant expiresAt, long validForMs)
            implements JsonValue {

        static Uncovered read(JsonObject json) {
            return new Uncovered(
                    json.string("lock"),
                    json.number("sequencer"),
                    json.optionalString("claimId"),
                    json.string("reason"),
                    json.time("expiresAt"),
                    json.number("validForMs"));
        }

        @Override
        public void writeFields(JsonWriter out) {
            out.put("lock", lock)
                    .put("sequencer", sequencer)
                    .put("claimId", claimId)
                    .put("reason", reason)
                    .put("expiresAt", expiresAt)
                    .put("validForMs", validForMs);
        }
    }

    public static LeaseInfo read(JsonObject json) {
        return new LeaseInfo(
                json.string("lease"),
                json.time("expiresAt"),
                json.number("validForMs"),
                json.objects("uncovered", Uncovered::read));
    }

    @Override
    public void writeFields(JsonWriter out) {
        out.put("lease", lease)
                .put("expiresAt", expiresAt)
                .put("validForMs", validForMs)
                .put("uncovered", uncovered);
    }
}
