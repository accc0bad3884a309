package dev.holdfast.server.rest;

import static dev.holdfast.protocol.ProblemException.invalid;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.Limits;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A query string. The servers would turn bad UTF-8 into a replacement character, and so one name into another. */
final class Query {
    private static final Query EMPTY = new Query(Map.of());

    private final Map<String, String> parameters;

    private Query(Map<String, String> parameters) {
        this.parameters = parameters;
    }

    static Query parse(@Nullable String raw) {
        if (raw == null) {
            return EMPTY;
        }
        Map<String, String> parameters = new HashMap<>();
        for (String pair : raw.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (!pair.isEmpty() && parameters.put(decode(parts[0]), parts.length > 1 ? decode(parts[1]) : "") != null) {
                throw invalid("The parameter " + JsonObject.quote(parts[0]) + " is given twice");
            }
        }
        return new Query(parameters);
    }

    private static String decode(String encoded) {
        try {
            if (encoded.chars().anyMatch(character -> character > '~')) {
                throw invalid("The query has characters that are not ASCII; percent-encode them as UTF-8");
            }
            byte[] bytes = URLDecoder.decode(encoded, ISO_8859_1).getBytes(ISO_8859_1);
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (IllegalArgumentException | CharacterCodingException e) {
            throw invalid("The query has " + JsonObject.quote(encoded) + ", which is not percent-encoded UTF-8");
        }
    }

    Query allowOnly(String... known) {
        for (String name : parameters.keySet()) {
            if (!List.of(known).contains(name)) {
                throw invalid("Unknown query parameter " + JsonObject.quote(name) + "; this call takes "
                        + (known.length == 0 ? "none" : String.join(", ", known)));
            }
        }
        return this;
    }

    boolean has(String name) {
        return parameters.containsKey(name);
    }

    String lockName() {
        String name = parameters.get("name");
        if (name == null) {
            throw invalid("The query parameter name is required");
        }
        return Limits.name("name", name);
    }

    /** Empty if absent. */
    String text(String name) {
        String value = parameters.getOrDefault(name, "");
        Limits.text(name, value, Limits.NAME_BYTES);
        return value;
    }

    long number(String name, long fallback, long min, long max) {
        String value = text(name);
        if (value.isEmpty()) {
            return fallback;
        } else if (!value.matches("-?[0-9]{1,18}")) {
            throw invalid(name + " must be a whole number, not " + JsonObject.quote(value));
        }
        long number = Long.parseLong(value);
        Limits.range(name, number, min, max);
        return number;
    }

    int pageLimit() {
        return (int) number("limit", Limits.DEFAULT_PAGE, 1, Limits.MAX_PAGE);
    }
}
