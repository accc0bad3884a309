package dev.holdfast.protocol;

import java.nio.charset.StandardCharsets;

/** Something that is written as a JSON object. */
@FunctionalInterface
public interface JsonValue {
    /** Writes the object's fields, without its braces, so that shapes can be combined. */
    void writeFields(JsonWriter out);

    /** The object in UTF-8, on one line. */
    default byte[] toJson() {
        return JsonWriter.write(this);
    }

    default String toJsonText() {
        return new String(toJson(), StandardCharsets.UTF_8);
    }
}
