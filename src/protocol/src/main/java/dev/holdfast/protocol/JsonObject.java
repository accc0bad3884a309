package dev.holdfast.protocol;

import static dev.holdfast.protocol.ProblemException.invalid;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A parsed JSON object. Getters never coerce: a missing or mistyped field throws a {@link ProblemException} that names
 * it. A null field counts as absent.
 */
public final class JsonObject implements JsonValue {
    static final JsonFactory FACTORY = new JsonFactory();
    private static final int MAX_DEPTH = 16;
    private static final int MAX_QUOTED_CHARS = 64;
    /** The end of a message that is about the parser's own source and options. */
    private static final Pattern PARSER_TALK =
            Pattern.compile("(?s)( ?\\([^(]*\\[Source|: enable `| \\(not recognized as one).*");

    private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

    private JsonObject() {}

    public static JsonObject parse(String text) {
        return parse(text.getBytes(StandardCharsets.UTF_8));
    }

    public static JsonObject parse(byte[] utf8) {
        try (JsonParser parser = FACTORY.createParser(utf8)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw invalid("The body must be a JSON object");
            }
            JsonObject object = readObject(parser, 0);
            if (parser.nextToken() != null) {
                throw invalid("Malformed JSON: there is more after the object");
            }
            return object;
        } catch (JsonProcessingException e) {
            throw invalid("Malformed JSON: "
                    + PARSER_TALK.matcher(e.getOriginalMessage()).replaceFirst(""));
        } catch (IOException e) {
            throw invalid("Malformed JSON: " + e.getMessage());
        }
    }

    private static JsonObject readObject(JsonParser parser, int depth) throws IOException {
        JsonObject object = new JsonObject();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            int before = object.fields.size();
            object.fields.put(name, readValue(parser, parser.nextToken(), depth + 1));
            if (object.fields.size() == before) {
                throw invalid("The field " + quote(name) + " is given twice");
            }
        }
        return object;
    }

    private static @Nullable Object readValue(JsonParser parser, JsonToken token, int depth) throws IOException {
        if (depth > MAX_DEPTH) {
            throw invalid("The JSON is nested more than " + MAX_DEPTH + " deep");
        }
        return switch (token) {
            case START_OBJECT -> readObject(parser, depth);
            case START_ARRAY -> {
                List<@Nullable Object> items = new ArrayList<>();
                for (JsonToken next = parser.nextToken(); next != JsonToken.END_ARRAY; next = parser.nextToken()) {
                    items.add(readValue(parser, next, depth + 1));
                }
                yield items;
            }
            case VALUE_STRING -> parser.getText();
            case VALUE_NUMBER_INT ->
                parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                        ? parser.getBigIntegerValue()
                        : Long.valueOf(parser.getLongValue());
            case VALUE_NUMBER_FLOAT -> wholeIfExact(parser.getDoubleValue());
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            default -> null;
        };
    }

    /** Many languages write a whole number that came from arithmetic as {@code 30000.0} or {@code 3e4}. */
    private static Object wholeIfExact(double value) {
        if (value == Math.rint(value) && Math.ulp(value) <= 1) {
            return (long) value;
        }
        return value;
    }

    /** Quotes a caller's text for a message, cut short if it is long. */
    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        text.codePoints().limit(MAX_QUOTED_CHARS).forEach(point -> {
            boolean unprintable = Character.isISOControl(point) || Character.getType(point) == Character.SURROGATE;
            quoted.append(unprintable ? "\\u%04X".formatted(point) : Character.toString(point));
        });
        return quoted.append(text.codePointCount(0, text.length()) > MAX_QUOTED_CHARS ? "...\"" : "\"")
                .toString();
    }

    /** Refuses any other field, so that a mistyped one cannot pass for a default. */
    public JsonObject allowOnly(Set<String> known) {
        for (String name : fields.keySet()) {
            if (!known.contains(name)) {
                throw invalid("Unknown field " + quote(name) + "; this call takes "
                        + (known.isEmpty() ? "none" : String.join(", ", new TreeSet<>(known))));
            }
        }
        return this;
    }

    /** Returns a required string field, and removes it. */
    public String take(String name) {
        String value = string(name);
        fields.remove(name);
        return value;
    }

    public Set<String> names() {
        return Set.copyOf(fields.keySet());
    }

    public boolean has(String name) {
        return fields.get(name) != null;
    }

    public String string(String name) {
        return required(name, optionalString(name));
    }

    public @Nullable String optionalString(String name) {
        return typed(name, fields.get(name), String.class, "a string");
    }

    public long number(String name) {
        return required(name, optionalNumber(name));
    }

    public long number(String name, long fallback) {
        Long value = optionalNumber(name);
        return value == null ? fallback : value;
    }

    public @Nullable Long optionalNumber(String name) {
        return typed(name, fields.get(name), Long.class, "a whole number below 2^63");
    }

    /** False if absent. */
    public boolean flag(String name) {
        Boolean value = typed(name, fields.get(name), Boolean.class, "true or false");
        return value != null && value;
    }

    public Instant time(String name) {
        return required(name, optionalTime(name));
    }

    public @Nullable Instant optionalTime(String name) {
        String text = optionalString(name);
        try {
            return text == null ? null : Times.parse(text);
        } catch (DateTimeParseException e) {
            throw invalid(name + " must be an RFC 3339 time");
        }
    }

    /** Empty if absent. */
    public List<String> strings(String name) {
        return list(name, String.class, "a list of strings");
    }

    /** Empty if absent. */
    public List<Long> numbers(String name) {
        return list(name, Long.class, "a list of whole numbers");
    }

    /** Empty if absent. */
    public List<JsonObject> objects(String name) {
        return list(name, JsonObject.class, "a list of objects");
    }

    /** Empty if absent. */
    public <T> List<T> objects(String name, Function<JsonObject, T> reader) {
        return objects(name).stream().map(reader).toList();
    }

    private <T> List<T> list(String name, Class<T> type, String expected) {
        List<T> items = new ArrayList<>();
        Object value = fields.get(name);
        if (value instanceof List<?> list && list.stream().allMatch(type::isInstance)) {
            list.forEach(item -> items.add(type.cast(item)));
        } else if (value != null) {
            throw invalid(name + " must be " + expected);
        }
        return items;
    }

    private static <T> @Nullable T typed(String name, @Nullable Object value, Class<T> type, String expected) {
        if (value != null && !type.isInstance(value)) {
            throw invalid(name + " must be " + expected + (value instanceof String ? ", not a string" : ""));
        }
        return type.cast(value);
    }

    private static <T> T required(String name, @Nullable T value) {
        if (value == null) {
            throw invalid(name + " is required");
        }
        return value;
    }

    @Override
    public void writeFields(JsonWriter out) {
        fields.forEach(out::put);
    }

    @Override
    public String toString() {
        return toJsonText();
    }
}
