package dev.holdfast.protocol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of {@code GET /locks}.
 *
 * @param next the {@code after} of the next page; null on the last
 */
public record LockPage(List<Summary> locks, @Nullable String next) implements JsonValue {

    /** One lock, with the numbers of its holders and of the others in its line. */
    public record Summary(String name, String policy, long permits, long holderCount, long queueLength)
            implements JsonValue {

        static Summary read(JsonObject json) {
            return new Summary(
                    json.string("name"),
                    json.string("policy"),
                    json.number("permits"),
                    json.number("holderCount"),
                    json.number("queueLength"));
        }

        public String state() {
            return holderCount > 0 ? "locked" : "unlocked";
        }

        @Override
        public void writeFields(JsonWriter out) {
            out.put("name", name)
                    .put("state", state())
                    .put("policy", policy)
                    .put("permits", permits)
                    .put("holderCount", holderCount)
                    .put("queueLength", queueLength);
        }
    }

    public static LockPage read(JsonObject json) {
        return new LockPage(json.objects("locks", Summary::read), json.optionalString("next"));
    }

    @Override
    public void writeFields(JsonWriter out) {
        out.put("locks", locks).put("next", next);
    }
}
