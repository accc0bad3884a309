package dev.holdfast.testkit;

import dev.holdfast.protocol.JsonObject;
import java.net.http.HttpHeaders;
import java.time.Instant;
import java.util.List;

/** An HTTP reply. The {@code expect} methods throw an {@link AssertionError} that shows it. */
public record Reply(int status, HttpHeaders headers, String text) {

    public Reply expect(int expected) {
        if (status != expected) {
            throw new AssertionError("Expected " + expected + " but got " + this);
        }
        return this;
    }

    /** Expects a problem document with this status and code, and a detail. */
    public Reply expect(int expected, String code) {
        expect(expected);
        if (!header("Content-Type").startsWith("application/problem+json")
                || !code.equals(json().optionalString("code"))
                || number("status") != expected
                || string("detail").isBlank()) {
            throw new AssertionError("Expected the problem " + code + " but got " + this);
        }
        return this;
    }

    /** Empty if absent. */
    public String header(String name) {
        return headers.firstValue(name).orElse("");
    }

    public JsonObject json() {
        return JsonObject.parse(text);
    }

    public String string(String field) {
        return having(field).string(field);
    }

    public long number(String field) {
        return having(field).number(field);
    }

    public boolean flag(String field) {
        return having(field).flag(field);
    }

    public Instant time(String field) {
        return having(field).time(field);
    }

    public List<JsonObject> objects(String field) {
        return having(field).objects(field);
    }

    public String token() {
        return string("token");
    }

    public long fence() {
        return number("fence");
    }

    private JsonObject having(String field) {
        JsonObject json = json();
        if (!json.has(field)) {
            throw new AssertionError("Expected the field " + field + " in " + this);
        }
        return json;
    }

    @Override
    public String toString() {
        return status + " (" + header("Content-Type") + ") " + text.replaceAll("eyJ[\\w.-]+", "<token>");
    }
}
