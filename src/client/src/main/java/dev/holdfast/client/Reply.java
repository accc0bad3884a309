package dev.holdfast.client;

import dev.holdfast.protocol.JsonObject;
import java.util.function.Function;

/**
 * The service's answer to a {@link RestApi} call, both typed and as JSON.
 *
 * @param <T> the typed form
 */
public final class Reply<T> {
    private final Response response;
    private final T value;

    Reply(Response response, Function<JsonObject, T> reader) {
        this.response = response;
        this.value = response.read(reader);
    }

    /** The answer, typed. */
    public T value() {
        return value;
    }

    /** The HTTP status. */
    public int status() {
        return response.status();
    }

    /** The whole body on one line, with any tokens in it; an empty object if there was none. */
    public String json() {
        return response.json().toJsonText();
    }

    /** The {@link System#nanoTime()} from which the reply's {@code validForMs} counts. */
    public long sentAtNanos() {
        return response.sentAt();
    }
}
