package dev.holdfast.protocol;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How a lock is held: alone, or together with other shared holders. */
public enum Mode {
    EXCLUSIVE,
    SHARED;

    public String text() {
        return this == SHARED ? "shared" : "exclusive";
    }

    /** Reads a {@code mode} field, in any letter case; an absent one is exclusive. */
    public static Mode of(@Nullable String text) {
        return switch (text == null ? "exclusive" : text.toLowerCase(Locale.ROOT)) {
            case "exclusive" -> EXCLUSIVE;
            case "shared" -> SHARED;
            default ->
                throw ProblemException.invalid(
                        "mode must be exclusive or shared, not " + JsonObject.quote(String.valueOf(text)));
        };
    }
}
