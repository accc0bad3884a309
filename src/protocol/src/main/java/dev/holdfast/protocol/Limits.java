package dev.holdfast.protocol;

import static dev.holdfast.protocol.ProblemException.invalid;

import org.jspecify.annotations.Nullable;

/** The API's limits. Each check throws a {@link ProblemException} that names the field. */
public final class Limits {
    public static final int NAME_BYTES = 512;
    public static final int LABEL_BYTES = 256;
    public static final int NOTE_BYTES = 4096;
    public static final long MIN_TTL_MS = 1_000;
    public static final long DEFAULT_TTL_MS = 60_000;
    public static final long MAX_TTL_MS = 86_400_000;
    public static final long MAX_WAIT_MS = 300_000;
    /** For {@code minHoldMs}, {@code lockDelayMs}, {@code maxHoldMs} and {@code recallGraceMs}: 366 days. */
    public static final long MAX_TIME_RULE_MS = 366 * MAX_TTL_MS;

    public static final int MAX_PERMITS = 10_000;
    public static final int CALLS_PER_BATCH = 1_000;
    public static final int LOCKS_PER_ACQUIRE = 100;
    public static final int BODY_BYTES = 1 << 20;
    public static final int DEFAULT_PAGE = 100;
    public static final int MAX_PAGE = 1_000;

    private Limits() {}

    /** Checks a lock's name, and returns it. */
    public static String name(String field, String name) {
        if (name.isEmpty()) {
            throw invalid(field + " must not be empty");
        }
        text(field, name, NAME_BYTES);
        for (int i = 0; i < name.length(); i++) {
            if (Character.isISOControl(name.charAt(i))) {
                throw invalid("%s has the control character U+%04X".formatted(field, (int) name.charAt(i)));
            }
        }
        return name;
    }

    /** Checks that the text, if any, is Unicode that PostgreSQL can store, and fits. */
    public static void text(String field, @Nullable String text, int maxBytes) {
        if (text == null) {
            return;
        }
        int bytes = 0;
        for (int i = 0; i < text.length(); ) {
            int point = text.codePointAt(i);
            if (point == 0) {
                throw invalid(field + " has the control character U+0000");
            }
            if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
                throw invalid("%s has the lone surrogate U+%04X".formatted(field, point));
            }
            bytes += point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
            i += Character.charCount(point);
        }
        if (bytes > maxBytes) {
            throw invalid("%s is %d bytes of UTF-8; the limit is %d".formatted(field, bytes, maxBytes));
        }
    }

    public static void range(String field, @Nullable Long value, long min, long max) {
        if (value != null && (value < min || value > max)) {
            throw invalid("%s must be from %d to %d, not %d".formatted(field, min, max, value));
        }
    }

    public static void ttl(@Nullable Long ttlMs) {
        range("ttlMs", ttlMs, MIN_TTL_MS, MAX_TTL_MS);
    }
}
