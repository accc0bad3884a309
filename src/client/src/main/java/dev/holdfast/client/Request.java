package dev.holdfast.client;

import dev.holdfast.protocol.JsonValue;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP request.
 *
 * @param path below {@code /v1}, with its query
 * @param repeatable whether it is harmless to deliver twice
 */
record Request(String method, String path, @Nullable Body body, boolean repeatable) {

    /** Asked for at each attempt, so that a retry can ask for what is left of a wait. */
    interface Body {
        byte[] bytes();
    }

    static Request get(String path) {
        return new Request("GET", path, null, true);
    }

    static Request delete(String path) {
        return new Request("DELETE", path, null, true);
    }

    static Request post(String path, JsonValue body) {
        return new Request("POST", path, body::toJson, true);
    }

    Request once() {
        return new Request(method, path, body, false);
    }

    /** Adds a query parameter, unless its value is null. */
    Request with(String parameter, @Nullable Object value) {
        if (value == null) {
            return this;
        }
        String encoded =
                URLEncoder.encode(value.toString(), StandardCharsets.UTF_8).replace("+", "%20");
        return new Request(
                method, path + (path.contains("?") ? '&' : '?') + parameter + '=' + encoded, body, repeatable);
    }
}
