package dev.holdfast.server.rest;

import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.ProblemException;
import java.util.HexFormat;

/** A lease's id as callers see it: text, since JavaScript's numbers are too short for it. */
final class LeaseIds {
    private LeaseIds() {}

    static String format(long id) {
        return HexFormat.of().toHexDigits(id);
    }

    /** What was never a lease's id gets the same answer as a lease that is long gone. */
    static long parse(String text) {
        try {
            long id = HexFormat.fromHexDigitsToLong(text.strip());
            if (id != 0) {
                return id;
            }
        } catch (IllegalArgumentException e) {
            // Answered below.
        }
        throw new ProblemException(ErrorCode.ENDED, "There is no lease " + JsonObject.quote(text) + "; take a new one");
    }
}
