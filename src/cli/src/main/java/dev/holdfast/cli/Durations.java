package dev.holdfast.cli;

import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.Limits;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Durations as people type and read them: {@code 500ms}, {@code 30s}, {@code 1h30m}. */
final class Durations {
    private record Unit(String symbol, long millis) {}

    private static final List<Unit> UNITS = List.of(
            new Unit("d", 86_400_000),
            new Unit("h", 3_600_000),
            new Unit("m", 60_000),
            new Unit("s", 1_000),
            new Unit("ms", 1));
    private static final Pattern PART = Pattern.compile("\\G(\\d{1,9}(?:\\.\\d+)?) ?(ms|[dhms]) ?");

    private Durations() {}

    /** For an option that sets how long a sequencer or lease lives. */
    static final class Ttl implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String typed) {
            Duration ttl = parse(typed);
            if (ttl.toMillis() < Limits.MIN_TTL_MS || ttl.toMillis() > Limits.MAX_TTL_MS) {
                throw new TypeConversionException("it must be from 1s to 24h, not " + JsonObject.quote(typed));
            }
            return ttl;
        }
    }

    static Duration parse(String typed) {
        String text = typed.strip().toLowerCase(Locale.ROOT);
        Matcher part = PART.matcher(text);
        double millis = 0;
        int end = 0;
        while (part.find()) {
            for (Unit unit : UNITS) {
                if (unit.symbol.equals(part.group(2))) {
                    millis += Double.parseDouble(part.group(1)) * unit.millis;
                }
            }
            end = part.end();
        }
        if (!text.equals("0") && (end == 0 || end < text.length())) {
            throw new TypeConversionException(
                    JsonObject.quote(typed) + " is not a duration such as 500ms, 30s, 5m, 1h30m or 7d");
        }
        return Duration.ofMillis(Math.round(millis));
    }

    /** The two largest units; milliseconds only below a second. */
    static String format(Duration duration) {
        long millis = Math.max(0, duration.toMillis());
        for (int i = 0; i < UNITS.size() - 1; i++) {
            Unit unit = UNITS.get(i);
            if (millis >= unit.millis) {
                Unit next = UNITS.get(i + 1);
                long rest = next.millis == 1 ? 0 : millis % unit.millis / next.millis;
                return millis / unit.millis + unit.symbol + (rest == 0 ? "" : rest + next.symbol);
            }
        }
        return millis + "ms";
    }

    static @Nullable Long millis(@Nullable Duration duration) {
        return duration == null ? null : duration.toMillis();
    }
}
