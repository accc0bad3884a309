package dev.holdfast.client;

import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.JsonObject;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A call was refused, or could not be made. The message is one line that names the cause. The client has already
 * retried whatever a retry can cure, and stays usable. What to do depends on the {@link #code()}:
 *
 * <ul>
 *   <li>{@code UNAUTHENTICATED}: a fresh bearer token was refused too. Check its issuer, audience and expiry.
 *   <li>{@code FORBIDDEN}, {@code WRONG_CLIENT}: the token lacks a role for this name, or the sequencer is another
 *       client's.
 *   <li>{@code NO_SUCH_LOCK}: create the lock first.
 *   <li>{@code ENDED}: the place in line or the hold was evicted, revoked or has expired. Acquire again.
 *   <li>{@code INVALID}: correct what the message names.
 *   <li>{@code UNAVAILABLE}, {@code OVERLOADED}: see {@link ServiceUnavailableException}.
 *   <li>{@code DEADLOCK}: see {@link DeadlockException}.
 * </ul>
 */
public class HoldfastException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;
    private final @Nullable String json;

    HoldfastException(ErrorCode code, String message, @Nullable String json, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
        this.json = json;
    }

    HoldfastException(ErrorCode code, String message) {
        this(code, message, null, null);
    }

    /** The exception for a problem that the service sent. */
    static HoldfastException of(int status, JsonObject problem) {
        if (status == 429 || status >= 500) {
            return new ServiceUnavailableException(status, problem);
        }
        String text = problem.optionalString("code");
        ErrorCode code = ErrorCode.of(String.valueOf(text)).orElse(ErrorCode.INVALID);
        return code == ErrorCode.DEADLOCK
                ? DeadlockException.of(problem)
                : new HoldfastException(code, detail(status, problem), problem.toJsonText(), null);
    }

    static String detail(int status, JsonObject problem) {
        String detail = problem.optionalString("detail");
        return detail != null ? detail : "The service answered " + status;
    }

    /** Why the call failed; {@code INVALID} for a refusal that this version does not know. */
    public ErrorCode code() {
        return code;
    }

    /** The problem as the service sent it, if it sent one. */
    public Optional<String> json() {
        return Optional.ofNullable(json);
    }

    /** The same failure with this thread's stack. One failed request can fail many callers, and each needs its own. */
    HoldfastException copy() {
        return new HoldfastException(code, String.valueOf(getMessage()), json, getCause());
    }
}
