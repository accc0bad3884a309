package dev.holdfast.protocol;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The body of {@code PUT /lock}. It replaces all of a lock's settings: null means the default. */
public record LockSettings(
        @Nullable String policy,
        @Nullable Long permits,
        @Nullable Long lockDelayMs,
        @Nullable Long maxHoldMs,
        @Nullable Long recallGraceMs)
        implements JsonValue {

    public static final LockSettings DEFAULT = new LockSettings(null, null, null, null, null);
    public static final Set<String> FIELDS = Set.of("policy", "permits", "lockDelayMs", "maxHoldMs", "recallGraceMs");

    public LockSettings {
        Limits.range("permits", permits, 1, Limits.MAX_PERMITS);
        Limits.range("lockDelayMs", lockDelayMs, 0, Limits.MAX_TIME_RULE_MS);
        Limits.range("maxHoldMs", maxHoldMs, 1, Limits.MAX_TIME_RULE_MS);
        Limits.range("recallGraceMs", recallGraceMs, 0, Limits.MAX_TIME_RULE_MS);
    }

    public static LockSettings read(JsonObject json) {
        return new LockSettings(
                json.optionalString("policy"),
                json.optionalNumber("permits"),
                json.optionalNumber("lockDelayMs"),
                json.optionalNumber("maxHoldMs"),
                json.optionalNumber("recallGraceMs"));
    }

    @Override
    public void writeFields(JsonWriter out) {
        out.put("policy", policy)
                .put("permits", permits)
                .put("lockDelayMs", lockDelayMs)
                .put("maxHoldMs", maxHoldMs)
                .put("recallGraceMs", recallGraceMs);
    }
}
