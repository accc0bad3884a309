package dev.holdfast.cli;

import dev.holdfast.client.Hold;
import dev.holdfast.client.HoldfastException;
import dev.holdfast.client.LockClient;
import dev.holdfast.client.LockOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "run",
        customSynopsis = "holdfast run [OPTIONS] NAME... -- COMMAND...",
        description = {
            "Run a command under a lock.",
            "The command gets HOLDFAST_LOCK, HOLDFAST_FENCE and HOLDFAST_TOKEN, and its exit code is passed on. If the"
                    + " lock is lost, it and its descendants are ended before anyone else can get the lock."
        })
final class RunCommand implements Callable<Integer> {
    @Parameters(hidden = true, arity = "0..*")
    private List<String> words = List.of();

    @Option(names = "--wait", paramLabel = "TIME", description = "How long to wait (default: as long as it takes).")
    private @Nullable Duration wait;

    @Option(names = "--no-wait", description = "Exit 75 if the lock is busy.")
    private boolean noWait;

    @Mixin
    private LeaseOptions lease;

    @Mixin
    private HoldOptions holdOptions;

    @Mixin
    private Connection connection;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        List<String> command = command();
        List<String> names = words.subList(0, words.size() - command.size());
        if (names.isEmpty() || command.isEmpty()) {
            throw Failure.usage("Give a lock's name, then --, then the command: holdfast run NAME -- COMMAND");
        }
        if (noWait && wait != null) {
            throw Failure.usage("Give --wait or --no-wait, not both");
        }
        Programs.requireRunnable(command.get(0));
        try (LockClient client = lease.client(connection)) {
            Supervisor supervisor = new Supervisor(lease.ttl());
            Optional<Hold> granted;
            try {
                granted = acquire(client, names);
            } catch (InterruptedException signalled) {
                return supervisor.exitCodeOfSignal();
            }
            markRecordingAsTypical();
            Hold hold = granted.orElseThrow(() -> new Failure(Exit.BUSY, Wording.obstacle(client.api(), names)));
            return runAndRelease(supervisor, builder(command, hold), hold);
        }
    }

    private List<String> command() {
        List<String> typed = spec.root().commandLine().getParseResult().originalArgs();
        return typed.contains("--") ? typed.subList(typed.indexOf("--") + 1, typed.size()) : List.of();
    }

    private Optional<Hold> acquire(LockClient client, List<String> names) throws InterruptedException {
        LockOptions options = holdOptions.options();
        if (!noWait && Terminal.showsProgress()) {
            options = options.onWaiting(position -> Terminal.tell(
                    Wording.obstacle(client.api(), names) + "; waiting as number " + position + " in line"));
        }
        Duration limit = noWait ? Duration.ZERO : wait;
        if (names.size() == 1) {
            String name = names.get(0);
            return limit == null ? Optional.of(client.acquire(name, options)) : client.tryAcquire(name, limit, options);
        }
        return limit == null
                ? Optional.of(client.acquireAll(names, options))
                : client.tryAcquireAll(names, limit, options);
    }

    /** Tells {@code bin/holdfast} that the classes of this run are worth sharing with later ones. */
    private static void markRecordingAsTypical() {
        String mark = System.getProperty("holdfast.recording.mark");
        if (mark != null) {
            try {
                Files.createFile(Path.of(mark));
            } catch (IOException e) {
                // The next run records again.
            }
        }
    }

    private static ProcessBuilder builder(List<String> command, Hold hold) {
        // On a terminal it must stay in this session, or it could not ask for a password or be stopped with Ctrl-C.
        ProcessBuilder builder = Programs.builder(Terminal.isAttached() ? command : Programs.inOwnSession(command));
        describe(hold, hold.name(), "", builder.environment());
        if (hold.names().size() > 1) {
            for (int i = 0; i < hold.names().size(); i++) {
                describe(hold, hold.names().get(i), "_" + (i + 1), builder.environment());
            }
        }
        return builder.inheritIO();
    }

    private static void describe(Hold hold, String name, String suffix, Map<String, String> environment) {
        environment.put("HOLDFAST_LOCK" + suffix, name);
        environment.put("HOLDFAST_FENCE" + suffix, Long.toString(hold.fence(name)));
        environment.put("HOLDFAST_TOKEN" + suffix, hold.token(name));
    }

    /** The command's outcome stands even if the release fails. After a loss, that failure is no news. */
    private static int runAndRelease(Supervisor supervisor, ProcessBuilder command, Hold hold) throws IOException {
        int exitCode = Exit.LOST;
        try (hold) {
            exitCode = supervisor.run(command, hold);
        } catch (HoldfastException e) {
            Terminal.tell("The lock will be free when its lease ends. " + e.getMessage());
        }
        return exitCode;
    }
}
