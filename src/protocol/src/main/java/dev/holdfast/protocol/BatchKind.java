package dev.holdfast.protocol;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;

/** What a batch asks for, found by skimming its body at a small part of the cost of reading it. */
public enum BatchKind {
    /** Only calls that keep, use or end a sequencer: those with a token, except {@code validate}. */
    FOLLOW_UPS,
    MIXED,
    NEW_WORK;

    /** A malformed body counts as new work. Reading it will say what is wrong. */
    public static BatchKind of(byte[] body) {
        int calls = 0;
        int followUps = 0;
        try (JsonParser parser = JsonObject.FACTORY.createParser(body)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                String field = token == JsonToken.VALUE_STRING ? parser.currentName() : null;
                if ("token".equals(field)) {
                    followUps++;
                } else if ("call".equals(field)) {
                    calls++;
                    followUps -= parser.getText().equals("validate") ? 1 : 0;
                }
            }
        } catch (IOException e) {
            return NEW_WORK;
        }
        return followUps <= 0 ? NEW_WORK : followUps < calls ? MIXED : FOLLOW_UPS;
    }
}
