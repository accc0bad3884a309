package dev.holdfast.server.rest;

import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.Limits;
import dev.holdfast.protocol.ProblemException;
import dev.holdfast.server.auth.Bearers;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;

/** What a request sent. It is read before JAX-RS sees the request, as Jersey may swallow the first byte of a form. */
final class RequestBody {
    private static final String JOSE = "application/jose";

    private final byte[] bytes;
    private final boolean encrypted;

    RequestBody(HttpServletRequest http) {
        long declared = http.getContentLengthLong();
        requireWithinLimit(declared);
        try {
            bytes = http.getInputStream().readNBytes(declared < 0 ? Limits.BODY_BYTES + 1 : (int) declared);
        } catch (IOException e) {
            throw ProblemException.invalid("The body could not be read to its end");
        }
        requireWithinLimit(bytes.length);
        String type = http.getContentType();
        encrypted = type != null && type.regionMatches(true, 0, JOSE, 0, JOSE.length());
    }

    private static void requireWithinLimit(long length) {
        if (length > Limits.BODY_BYTES) {
            throw new ProblemException(
                    ErrorCode.TOO_LARGE, "The body is over the limit of " + Limits.BODY_BYTES + " bytes");
        }
    }

    /** Its JSON, whatever the declared type, since {@code curl -d} calls it a form. None is an empty object. */
    byte[] json(Bearers bearers) {
        byte[] json = encrypted ? bearers.decrypt(bytes) : bytes;
        return json.length == 0 ? new byte[] {'{', '}'} : json;
    }
}
