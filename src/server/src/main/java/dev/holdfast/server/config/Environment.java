package dev.holdfast.server.config;

import java.util.Locale;
import java.util.Optional;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;

/** Reads settings through MicroProfile Config, by the names of their environment variables. */
public final class Environment {
    private final Config config = ConfigProvider.getConfig();

    /** The value exactly as given, for a password. */
    public Optional<String> verbatim(String variable) {
        String property = variable.toLowerCase(Locale.ROOT).replace('_', '.');
        // The raw value, because "${" in a password or URL is not an expression.
        return Optional.ofNullable(config.getConfigValue(property).getRawValue());
    }

    /** The value without the white space that editors and CRLF files leave around it. */
    public Optional<String> text(String variable) {
        return verbatim(variable).map(String::strip).filter(value -> !value.isEmpty());
    }

    public String required(String variable, String meaning) {
        return text(variable).orElseThrow(() -> new StartupException(variable + " is not set; it is " + meaning));
    }

    public boolean flag(String variable, boolean fallback) {
        String value = text(variable).orElse(String.valueOf(fallback));
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw new StartupException(variable + " must be true or false, not \"" + value + "\"");
        }
        return Boolean.parseBoolean(value);
    }

    public long number(String variable, long fallback, long min, long max) {
        String value = text(variable).orElse(String.valueOf(fallback));
        if (!value.matches("[0-9]{1,18}") || Long.parseLong(value) < min || Long.parseLong(value) > max) {
            throw new StartupException(
                    "%s must be a whole number from %d to %d, not \"%s\"".formatted(variable, min, max, value));
        }
        return Long.parseLong(value);
    }
}
