package dev.holdfast.protocol;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The stable {@code code} of a refusal, with its usual HTTP status. A refused validation is always 409. */
public enum ErrorCode {
    INVALID(400),
    BAD_TOKEN(400),
    UNAUTHENTICATED(401),
    FORBIDDEN(403),
    WRONG_CLIENT(403),
    NOT_FOUND(404),
    NO_SUCH_LOCK(404),
    METHOD_NOT_ALLOWED(405),
    BUSY(409),
    CLAIM_MISMATCH(409),
    DEADLOCK(409),
    EXPIRED(409),
    IN_USE(409),
    NOT_HELD(409),
    SUPERSEDED(409),
    WRONG_LOCK(409),
    WRONG_MODE(409),
    ENDED(410),
    TOO_LARGE(413),
    OVERLOADED(429),
    UNAVAILABLE(503);

    private final int status;
    private final String text;

    ErrorCode(int status) {
        this.status = status;
        this.text = name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public int status() {
        return status;
    }

    /** The code as it stands in a reply, such as {@code no-such-lock}. */
    public String text() {
        return text;
    }

    /** Empty for a code that this version does not know. */
    public static Optional<ErrorCode> of(String text) {
        return Arrays.stream(values()).filter(code -> code.text.equals(text)).findFirst();
    }
}
