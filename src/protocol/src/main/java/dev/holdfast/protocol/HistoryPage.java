package dev.holdfast.protocol;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of {@code GET /history}, newest first.
 *
 * @param next the {@code before} of the next page; null on the last
 */
public record HistoryPage(
        List<FinishedHold> holds, @Nullable Long next) implements JsonValue {

    /**
     * One hold that is over.
     *
     * @param ending {@code released}, {@code revoked}, {@code expired} or {@code evicted}
     */
    public record FinishedHold(
            String lock,
            long sequencer,
            long fence,
            Mode mode,
            String clientId,
            @Nullable String owner,
            @Nullable String note,
            Instant joinedAt,
            Instant grantedAt,
            Instant endedAt,
            String ending,
            @Nullable String evictedBy)
            implements JsonValue {

        static FinishedHold read(JsonObject json) {
            return new FinishedHold(
                    json.string("lock"),
                    json.number("sequencer"),
                    json.number("fence"),
                    Mode.of(json.optionalString("mode")),
                    json.string("clientId"),
                    json.optionalString("owner"),
                    json.optionalString("note"),
                    json.time("joinedAt"),
                    json.time("grantedAt"),
                    json.time("endedAt"),
                    json.string("ending"),
                    json.optionalString("evictedBy"));
        }

        public long waitedMs() {
            return grantedAt.toEpochMilli() - joinedAt.toEpochMilli();
        }

        public long heldMs() {
            return endedAt.toEpochMilli() - grantedAt.toEpochMilli();
        }

        @Override
        public void writeFields(JsonWriter out) {
            out.put("lock", lock)
                    .put("sequencer", sequencer)
                    .put("fence", fence)
                    .put("mode", mode.text())
                    .put("clientId", clientId)
                    .put("owner", owner)
                    .put("note", note)
                    .put("joinedAt", joinedAt)
                    .put("grantedAt", grantedAt)
                    .put("endedAt", endedAt)
                    .put("waitedMs", waitedMs())
                    .put("heldMs", heldMs())
                    .put("ending", ending)
                    .put("evictedBy", evictedBy);
        }
    }

    public static HistoryPage read(JsonObject json) {
        return new HistoryPage(json.objects("holds", FinishedHold::read), json.optionalNumber("next"));
    }

    @Override
    public void writeFields(JsonWriter out) {
        out.put("holds", holds).put("next", next);
    }
}
