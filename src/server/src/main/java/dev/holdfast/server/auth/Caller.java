package dev.holdfast.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.ProblemException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * Who is calling, by a verified bearer token.
 *
 * @param expiresAtMs when that token runs out, by this node's clock
 */
public record Caller(String clientId, String name, List<Right> rights, long expiresAtMs) {

    /** A role, for the names with a prefix. */
    public record Right(Role role, String prefix) {}

    /** Reads groups such as {@code holdfast-lock} and {@code holdfast-lock:billing/}; others are not ours. */
    static List<Right> rightsOf(Collection<String> groups) {
        List<Right> rights = new ArrayList<>();
        for (String group : groups) {
            for (Role role : Role.values()) {
                if (group.equals(role.group())) {
                    rights.add(new Right(role, ""));
                } else if (group.startsWith(role.group() + ':')
                        && group.length() > role.group().length() + 1) {
                    rights.add(new Right(role, group.substring(role.group().length() + 1)));
                }
            }
        }
        return List.copyOf(rights);
    }

    public boolean hasExpired() {
        return System.currentTimeMillis() >= expiresAtMs;
    }

    public boolean may(Role role, String lock) {
        for (Right right : rights) {
            if (right.role.compareTo(role) >= 0 && lock.startsWith(right.prefix)) {
                return true;
            }
        }
        return false;
    }

    public void require(Role role, String lock) {
        if (!may(role, lock)) {
            throw forbidden(role, " for " + JsonObject.quote(lock));
        }
    }

    /** For a call that concerns all locks. */
    public void requireEverywhere(Role role) {
        if (!may(role, "")) {
            throw forbidden(role, " with no prefix");
        }
    }

    /** For a call that names no lock. */
    public void requireSomewhere(Role role) {
        for (Right right : rights) {
            if (right.role.compareTo(role) >= 0) {
                return;
            }
        }
        throw forbidden(role, "");
    }

    /** What the caller may read of the names with a prefix: prefixes in byte order, of which none starts another. */
    public List<String> readableWithin(String prefix) {
        List<String> candidates = rights.stream()
                .map(right -> prefix.startsWith(right.prefix) ? prefix : right.prefix)
                .filter(candidate -> candidate.startsWith(prefix))
                .sorted(Comparator.comparing(text -> text.getBytes(UTF_8), Arrays::compareUnsigned))
                .toList();
        List<String> prefixes = new ArrayList<>();
        for (String candidate : candidates) {
            if (prefixes.isEmpty() || !candidate.startsWith(prefixes.get(prefixes.size() - 1))) {
                prefixes.add(candidate);
            }
        }
        return prefixes;
    }

    private static ProblemException forbidden(Role role, String scope) {
        return new ProblemException(ErrorCode.FORBIDDEN, "This call needs the role " + role.group() + scope);
    }
}
