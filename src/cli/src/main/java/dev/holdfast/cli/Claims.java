package dev.holdfast.cli;

import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.ProblemException;
import java.util.Base64;
import java.util.Optional;

/** Reads a JWT's claims without checking its signature: for defaults and messages, never for a decision. */
final class Claims {
    private static final int SIGNED_PARTS = 3;

    private Claims() {}

    static Optional<String> text(String token, String name) {
        String[] parts = token.strip().split("\\.", -1);
        if (parts.length != SIGNED_PARTS) {
            return Optional.empty();
        }
        try {
            return Optional.ofNullable(
                    JsonObject.parse(Base64.getUrlDecoder().decode(parts[1])).optionalString(name));
        } catch (IllegalArgumentException | ProblemException notAJwt) {
            return Optional.empty();
        }
    }
}
