package dev.holdfast.server.store;

/**
 * A reading of the database's clock.
 *
 * @param notBeforeNanos a {@link System#nanoTime} from before the reading was taken
 */
public record Reading(long micros, long notBeforeNanos) {

    /** How long after {@code startNanos} the database's clock is sure to be still short of the expiry. */
    public long validForMs(long startNanos, long expiresAt) {
        return Math.max(0, ((notBeforeNanos - startNanos) / 1000 + expiresAt - micros) / 1000);
    }
}
