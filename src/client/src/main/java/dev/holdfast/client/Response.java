package dev.holdfast.client;

import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.ProblemException;
import java.util.function.Function;

/**
 * An answer from the service, which may be a refusal.
 *
 * @param sentAt {@link System#nanoTime()} before the request was sent, from which {@code validForMs} counts
 */
record Response(String server, int status, JsonObject json, long sentAt) {

    Response orThrow() {
        if (status >= 300) {
            throw HoldfastException.of(status, json);
        }
        return this;
    }

    <T> T read(Function<JsonObject, T> reader) {
        try {
            return reader.apply(json);
        } catch (ProblemException e) {
            throw unreadable(e);
        }
    }

    /** A missing verdict must not pass for a no. */
    static boolean requiredFlag(JsonObject json, String name) {
        if (!json.has(name)) {
            throw ProblemException.invalid(name + " is required");
        }
        return json.flag(name);
    }

    static ServiceUnavailableException unreadable(RuntimeException cause) {
        return new ServiceUnavailableException("The reply is not from Holdfast: " + cause.getMessage(), true, cause);
    }
}
