package dev.holdfast.protocol;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the fields of a JSON object. */
public final class JsonWriter {
    private final JsonGenerator generator;

    private JsonWriter(JsonGenerator generator) {
        this.generator = generator;
    }

    static byte[] write(JsonValue value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(0);
        try (JsonGenerator generator = JsonObject.FACTORY.createGenerator(bytes)) {
            new JsonWriter(generator).writeValue(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /**
     * Writes a field, or nothing for null. The value is a string, number, boolean, {@link Instant} or {@link
     * JsonValue}, or a list or map of those.
     */
    public JsonWriter put(String name, @Nullable Object value) {
        if (value != null) {
            try {
                generator.writeFieldName(name);
                writeValue(value);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return this;
    }

    /** Writes a field only if it is true. */
    public JsonWriter flag(String name, boolean value) {
        return value ? put(name, true) : this;
    }

    private void writeValue(@Nullable Object value) throws IOException {
        if (value instanceof String text) {
            generator.writeString(text);
        } else if (value instanceof Long || value instanceof Integer) {
            generator.writeNumber(((Number) value).longValue());
        } else if (value instanceof Boolean truth) {
            generator.writeBoolean(truth);
        } else if (value instanceof Instant time) {
            generator.writeString(Times.format(time));
        } else if (value instanceof JsonValue object) {
            generator.writeStartObject();
            object.writeFields(this);
            generator.writeEndObject();
        } else if (value instanceof List<?> list) {
            generator.writeStartArray();
            for (Object item : list) {
                writeValue(item);
            }
            generator.writeEndArray();
        } else if (value instanceof Map<?, ?> map) {
            writeValue((JsonValue) out -> map.forEach((name, item) -> out.put(name.toString(), item)));
        } else if (value instanceof Number number) {
            generator.writeNumber(number.toString());
        } else if (value == null) {
            generator.writeNull();
        } else {
            throw new IllegalArgumentException("No JSON form for " + value.getClass());
        }
    }
}
