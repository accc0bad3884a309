package dev.holdfast.protocol;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A lock with its whole line.
 *
 * @param delayedUntil when a running {@code minHoldMs} or {@code lockDelayMs} ends
 */
public record LockInfo(
        String name,
        LockSettings settings,
        List<LineEntry> holders,
        List<LineEntry> queue,
        long nextSequencer,
        @Nullable Instant delayedUntil)
        implements JsonValue {

    public static LockInfo read(JsonObject json) {
        return new LockInfo(
                json.string("name"),
                LockSettings.read(json),
                json.objects("holders", LineEntry::read),
                json.objects("queue", LineEntry::read),
                json.number("nextSequencer"),
                json.optionalTime("delayedUntil"));
    }

    public boolean locked() {
        return !holders.isEmpty();
    }

    @Override
    public void writeFields(JsonWriter out) {
        settings.writeFields(out.put("name", name));
        out.put("state", locked() ? "locked" : "unlocked")
                .put("holders", holders)
                .put("queue", queue)
                .put("nextSequencer", nextSequencer)
                .put("delayedUntil", delayedUntil);
    }
}
