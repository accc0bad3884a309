package dev.holdfast.server.store;

import dev.holdfast.core.Micros;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An array of rows in PostgreSQL's text form, sent as one parameter. As in the tables, false and zero are written as
 * null, which takes no room.
 */
final class Rows {
    private record Second(long epochSecond, String text) {}

    /** The few seconds that a step's times fall in. Races are harmless, as the entries are immutable. */
    private static final @Nullable Second[] SECONDS = new Second[127];

    private final StringBuilder text = new StringBuilder(0);

    /** Starts the next row. */
    Rows row() {
        if (text.isEmpty()) {
            text.ensureCapacity(512);
            text.append("{\"(");
        } else {
            text.setLength(text.length() - 1);
            text.append(")\",\"(");
        }
        return this;
    }

    Rows none(int columns) {
        for (int i = 0; i < columns; i++) {
            text.append(',');
        }
        return this;
    }

    Rows number(long value) {
        text.append(value).append(',');
        return this;
    }

    Rows number(@Nullable Long value) {
        return value == null ? none(1) : number(value.longValue());
    }

    Rows nonZero(long value) {
        return value == 0 ? none(1) : number(value);
    }

    Rows flag(boolean value) {
        text.append(value ? "t," : ",");
        return this;
    }

    /** Null for 0 and for never. */
    Rows time(long micros) {
        if (micros != 0 && micros != Micros.NEVER) {
            appendTime(text, micros);
        }
        return none(1);
    }

    Rows timeUnless(long micros, long implied) {
        return micros == implied ? none(1) : time(micros);
    }

    Rows text(@Nullable String value) {
        if (value != null) {
            // Quoted once as a field of the row, and again as part of an element of the array.
            text.append("\\\"");
            boolean plain = value.indexOf('"') < 0 && value.indexOf('\\') < 0;
            text.append(plain ? value : value.replace("\\", "\\\\\\\\").replace("\"", "\\\\\\\""));
            text.append("\\\"");
        }
        return none(1);
    }

    /** Null if there are no rows. */
    Sql.@Nullable Literal toArray() {
        return text.isEmpty() ? null : new Sql.Literal(text.substring(0, text.length() - 1) + ")\"}");
    }

    /** An array of single values rather than of rows; null if there are none. */
    static Sql.@Nullable Literal arrayOf(Iterable<?> values) {
        return arrayOf(values, value -> value);
    }

    static <T> Sql.@Nullable Literal arrayOf(Iterable<T> items, Function<T, Object> value) {
        StringBuilder array = new StringBuilder();
        for (T item : items) {
            array.append(array.isEmpty() ? "{\"" : ",\"")
                    .append(value.apply(item).toString().replace("\\", "\\\\").replace("\"", "\\\""))
                    .append('"');
        }
        return array.isEmpty() ? null : new Sql.Literal(array.append('}').toString());
    }

    static Sql.Literal timestamp(long micros) {
        return new Sql.Literal(appendTime(new StringBuilder(), micros).toString());
    }

    private static StringBuilder appendTime(StringBuilder out, long micros) {
        long epochSecond = micros / 1_000_000;
        int slot = (int) (epochSecond % SECONDS.length);
        Second second = SECONDS[slot];
        if (second == null || second.epochSecond != epochSecond) {
            second = new Second(
                    epochSecond, Instant.ofEpochSecond(epochSecond).toString().replace("Z", ""));
            SECONDS[slot] = second;
        }
        // The fraction is padded by writing it after a 1, which then becomes the point.
        int point = out.append(second.text).length();
        out.append(1_000_000 + micros % 1_000_000).setCharAt(point, '.');
        return out.append("+00");
    }
}
