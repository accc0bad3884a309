package dev.holdfast.cli;

import dev.holdfast.client.LockClient;
import dev.holdfast.client.Reply;
import dev.holdfast.protocol.LockInfo;
import dev.holdfast.protocol.LockSettings;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that manage locks and the service. */
final class LockCommands {
    private LockCommands() {}

    @Command(name = "create", description = "Create a lock, or replace all its settings.")
    static final class Create extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "The lock.")
        private String name;

        @Option(
                names = {"-l", "--policy"},
                paramLabel = "POLICY",
                description = "fifo, slim or a plug-in's.")
        private @Nullable String policy;

        @Option(names = "--permits", paramLabel = "N", description = "How many may hold it at once (default: 1).")
        private @Nullable Long permits;

        @Option(names = "--lock-delay", paramLabel = "TIME", description = "A pause after a holder expires.")
        private @Nullable Duration lockDelay;

        @Option(names = "--max-hold", paramLabel = "TIME", description = "No renewal beyond this long after a grant.")
        private @Nullable Duration maxHold;

        @Option(
                names = "--recall-grace",
                paramLabel = "TIME",
                description = "No renewal beyond this long after someone starts to wait.")
        private @Nullable Duration recallGrace;

        @Override
        void run(LockClient client) {
            LockSettings settings = new LockSettings(
                    policy,
                    permits,
                    Durations.millis(lockDelay),
                    Durations.millis(maxHold),
                    Durations.millis(recallGrace));
            Reply<LockInfo> reply = client.api().create(name, settings);
            String done = reply.status() == HttpURLConnection.HTTP_CREATED ? "Created " : "Updated ";
            say(done + name + ": " + Wording.settings(show(reply).settings()));
        }
    }

    @Command(name = "destroy", description = "Delete a lock that is not in use.")
    static final class Destroy extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "The lock.")
        private String name;

        @Override
        void run(LockClient client) {
            show(client.api().delete(name));
            say("Deleted " + name);
        }
    }

    @Command(name = "evict", description = "End a lock's holders, or one sequencer (admin).")
    static final class Evict extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "The lock.")
        private String name;

        @Option(names = "--sequencer", paramLabel = "N", description = "This one, not the holders.")
        private @Nullable Long sequencer;

        @Option(names = "--now", description = "Grant the lock on at once, though the holder may still be working.")
        private boolean now;

        @Override
        void run(LockClient client) {
            List<Long> evicted = show(client.api().evict(name, sequencer, now));
            String numbers = evicted.stream().map(String::valueOf).collect(Collectors.joining(", "));
            say(evicted.isEmpty() ? "Nobody holds " + name : "Evicted sequencer " + numbers + " from " + name);
        }
    }

    @Command(name = "rotate-key", description = "Sign lock tokens with a new key from now on (admin).")
    static final class RotateKey extends ClientCommand {
        @Override
        void run(LockClient client) {
            say("New tokens are signed with key " + show(client.api().rotateKey()) + "; live ones stay valid");
        }
    }
}
