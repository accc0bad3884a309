package dev.holdfast.cli;

import dev.holdfast.client.LockOptions;
import dev.holdfast.protocol.Mode;
import dev.holdfast.protocol.Terms;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how a lock is to be held. */
final class HoldOptions {
    @Option(names = "--note", paramLabel = "TEXT", description = "Why, for who-has.")
    private @Nullable String note;

    @Option(names = "--shared", description = "Hold it together with other shared holders.")
    private boolean shared;

    @Option(
            names = "--min-hold",
            paramLabel = "TIME",
            description = "However the hold ends, grant nobody until this long after it began.")
    private Duration minHold = Duration.ZERO;

    Terms terms(@Nullable Duration ttl, @Nullable String claimId, @Nullable String owner) {
        return new Terms(Durations.millis(ttl), null, claimId, owner, note, mode(), minHold.toMillis());
    }

    LockOptions options() {
        return LockOptions.DEFAULT.mode(mode()).note(note).minHold(minHold);
    }

    private Mode mode() {
        return shared ? Mode.SHARED : Mode.EXCLUSIVE;
    }
}
