package dev.holdfast.protocol;

import org.jspecify.annotations.Nullable;

/** One step of a deadlock's {@code cycle}: this owner waits for this lock, behind the owner of the next step. */
public record CycleStep(String clientId, @Nullable String owner, String lock) implements JsonValue {

    public static CycleStep read(JsonObject json) {
        return new CycleStep(json.string("clientId"), json.optionalString("owner"), json.string("lock"));
    }

    @Override
    public void writeFields(JsonWriter out) {
        out.put("clientId", clientId).put("owner", owner).put("lock", lock);
    }
}
