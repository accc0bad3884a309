package dev.holdfast.protocol;

import static dev.holdfast.protocol.ProblemException.invalid;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a caller asks for when it takes a new sequencer. */
public record Terms(
        @Nullable Long ttlMs,
        @Nullable String lease,
        @Nullable String claimId,
        @Nullable String owner,
        @Nullable String note,
        Mode mode,
        long minHoldMs)
        implements JsonValue {

    public static final Terms DEFAULT = new Terms(null, null, null, null, null, Mode.EXCLUSIVE, 0);

    public Terms {
        Limits.ttl(ttlMs);
        Limits.text("claimId", claimId, Limits.LABEL_BYTES);
        Limits.text("owner", owner, Limits.LABEL_BYTES);
        Limits.text("note", note, Limits.NOTE_BYTES);
        Limits.range("minHoldMs", minHoldMs, 0, Limits.MAX_TIME_RULE_MS);
        if (ttlMs != null && lease != null) {
            throw invalid("Give ttlMs or lease, not both");
        }
        if (claimId != null && claimId.isEmpty()) {
            // An unset shell variable would otherwise make every caller the same claim.
            throw invalid("claimId must not be empty");
        }
    }

    static Set<String> fieldsAnd(String... others) {
        return Stream.concat(
                        Stream.of("ttlMs", "lease", "claimId", "owner", "note", "mode", "minHoldMs"), Stream.of(others))
                .collect(Collectors.toUnmodifiableSet());
    }

    static Terms read(JsonObject json) {
        return new Terms(
                json.optionalNumber("ttlMs"),
                json.optionalString("lease"),
                json.optionalString("claimId"),
                json.optionalString("owner"),
                json.optionalString("note"),
                Mode.of(json.optionalString("mode")),
                json.number("minHoldMs", 0));
    }

    @Override
    public void writeFields(JsonWriter out) {
        out.put("ttlMs", ttlMs)
                .put("lease", lease)
                .put("claimId", claimId)
                .put("owner", owner)
                .put("note", note)
                .put("mode", mode == Mode.SHARED ? mode.text() : null)
                .put("minHoldMs", minHoldMs > 0 ? minHoldMs : null);
    }
}
