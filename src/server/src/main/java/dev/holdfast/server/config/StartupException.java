package dev.holdfast.server.config;

/** A setting is missing or unusable. The message names it, and never holds a secret. */
public final class StartupException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public StartupException(String cause) {
        super("Holdfast cannot start: " + cause, null, false, false);
    }
}
