package dev.holdfast.faults.traffic;

import dev.holdfast.protocol.JsonObject;
import java.util.Base64;

/** Reads a lock token's claims. */
final class Tokens {
    private Tokens() {}

    static long sequencer(String token) {
        return JsonObject.parse(Base64.getUrlDecoder().decode(token.split("\\.", 3)[1]))
                .number("seq");
    }
}
