package dev.holdfast.cli;

import dev.holdfast.client.LockClient;
import dev.holdfast.client.LockClientBuilder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a command that stays running, and renews its own lease. */
final class LeaseOptions {
    @Option(
            names = "--ttl",
            paramLabel = "TIME",
            converter = Durations.Ttl.class,
            description = "The lease: how long the lock outlives this process (default: 15s).")
    private Duration ttl = Duration.ofSeconds(15);

    @Option(names = "--owner", paramLabel = "TEXT", description = "Who, for who-has (default: PID@HOST).")
    private @Nullable String owner;

    Duration ttl() {
        return ttl;
    }

    @Nullable
    String owner() {
        return owner;
    }

    LockClient client(Connection connection) {
        LockClientBuilder builder = connection.client().caching(false).leaseTime(ttl);
        return (owner == null ? builder : builder.owner(owner)).build();
    }
}
