package dev.holdfast.client;

import dev.holdfast.protocol.JsonObject;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Whether a token proves a hold. If not, refuse the work that it was offered for.
 *
 * @param valid whether it does
 * @param fence if valid, the hold's fence
 * @param expiresAt if valid, when the hold ends unless renewed, by the database's clock
 * @param code if not: {@code bad-token}, {@code wrong-client}, {@code wrong-lock}, {@code expired}, {@code not-held} or
 *     {@code wrong-mode}
 * @param detail if not, the reason in words
 */
public record Validation(
        boolean valid,
        @Nullable Long fence,
        @Nullable Instant expiresAt,
        @Nullable String code,
        @Nullable String detail) {

    static Validation read(JsonObject json) {
        return new Validation(
                Response.requiredFlag(json, "valid"),
                json.optionalNumber("fence"),
                json.optionalTime("expiresAt"),
                json.optionalString("code"),
                json.optionalString("detail"));
    }
}
