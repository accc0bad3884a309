package dev.holdfast.cli;

import dev.holdfast.protocol.JsonObject;
import java.util.List;
import java.util.Locale;

/** The roles that a bearer token can carry. */
final class Roles {
    static final String READ = "holdfast-read";
    static final String LOCK = "holdfast-lock";
    static final String ADMIN = "holdfast-admin";

    private Roles() {}

    /** Accepts {@code admin} for {@code holdfast-admin}, and keeps a {@code :prefix} as it is. */
    static String parse(String typed) {
        int colon = typed.contains(":") ? typed.indexOf(':') : typed.length();
        String name = typed.substring(0, colon).strip().toLowerCase(Locale.ROOT);
        for (String role : List.of(READ, LOCK, ADMIN)) {
            if (role.equals(name) || role.equals("holdfast-" + name)) {
                return role + typed.substring(colon);
            }
        }
        throw Failure.usage("Unknown role %s; the roles are %s, %s and %s, each with an optional :PREFIX"
                .formatted(JsonObject.quote(typed), READ, LOCK, ADMIN));
    }
}
