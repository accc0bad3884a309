package dev.holdfast.client;

import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.JsonObject;
import org.jspecify.annotations.Nullable;

/**
 * No server gave an answer, or each said it was overloaded or unavailable, for as long as the client {@linkplain
 * LockClientBuilder#retryFor retries}. Try again later, with the same client.
 *
 * <p>The call may or may not have happened. After an acquire through {@link LockClient} there is nothing to clean up:
 * the client gives back whatever it is granted late. After {@link Hold#close()} it goes on releasing in the background.
 * After a {@link RestApi} call, repeat it with the same token or {@code claimId}, or let the sequencer expire.
 */
public final class ServiceUnavailableException extends HoldfastException {
    private static final long serialVersionUID = 1L;

    private final boolean delivered;

    /** @param delivered false if the request surely did not reach the service */
    ServiceUnavailableException(String message, boolean delivered, @Nullable Throwable cause) {
        super(ErrorCode.UNAVAILABLE, message, null, cause);
        this.delivered = delivered;
    }

    ServiceUnavailableException(int status, JsonObject problem) {
        super(
                status == 429 ? ErrorCode.OVERLOADED : ErrorCode.UNAVAILABLE,
                detail(status, problem),
                problem.toJsonText(),
                null);
        this.delivered = status != 429;
    }

    private ServiceUnavailableException(ServiceUnavailableException original) {
        super(
                original.code(),
                String.valueOf(original.getMessage()),
                original.json().orElse(null),
                original.getCause());
        this.delivered = original.delivered;
    }

    boolean mayHaveHappened() {
        return delivered;
    }

    @Override
    HoldfastException copy() {
        return new ServiceUnavailableException(this);
    }
}
