package dev.holdfast.cli;

import java.util.Optional;

/** Reads environment variables as people set them: from files that end in a newline, or empty to mean unset. */
final class Environment {
    private Environment() {}

    static Optional<String> get(String name) {
        return Optional.ofNullable(System.getenv(name)).map(String::strip).filter(value -> !value.isEmpty());
    }
}
