package dev.holdfast.protocol;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/** RFC 3339 times in UTC, to the millisecond. The replies of one batch share a time, so the last is remembered. */
final class Times {
    private static final DateTimeFormatter FORMAT =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'").withZone(ZoneOffset.UTC);

    private record Known(Instant time, String text) {}

    private static volatile Known last = new Known(Instant.EPOCH, "1970-01-01T00:00:00.000Z");

    private Times() {}

    static String format(Instant time) {
        Known known = last;
        if (known.time.toEpochMilli() != time.toEpochMilli()) {
            known = new Known(Instant.ofEpochMilli(time.toEpochMilli()), FORMAT.format(time));
            last = known;
        }
        return known.text;
    }

    static Instant parse(String text) {
        Known known = last;
        if (!known.text.equals(text)) {
            known = new Known(Instant.parse(text), text);
            last = known;
        }
        return known.time;
    }
}
