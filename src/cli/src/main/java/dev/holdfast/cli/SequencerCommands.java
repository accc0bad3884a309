package dev.holdfast.cli;

import dev.holdfast.client.Attempt;
import dev.holdfast.client.HoldfastException;
import dev.holdfast.client.LockClient;
import dev.holdfast.client.Reply;
import dev.holdfast.client.RestApi;
import dev.holdfast.client.Validation;
import dev.holdfast.protocol.Mode;
import dev.holdfast.protocol.Terms;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that take a lock step by step. Nothing renews such a hold but {@code keep-alive}. */
final class SequencerCommands {
    private static final String TTL_HELP = "How long it lives unless kept alive (default: 60s).";
    private static final String WAIT_HELP = "How long to wait, up to 5m (default: not at all).";

    private SequencerCommands() {}

    @Command(name = "acquire", description = "Take a lock, or several: all or none.")
    static final class Acquire extends SequencerCommand {
        @Parameters(paramLabel = "NAME", arity = "1..*", description = "The lock.")
        private List<String> names;

        @Option(names = "--ttl", paramLabel = "TIME", converter = Durations.Ttl.class, description = TTL_HELP)
        private @Nullable Duration ttl;

        @Option(names = "--wait", paramLabel = "TIME", description = WAIT_HELP)
        private Duration wait = Duration.ZERO;

        @Mixin
        private HoldOptions hold;

        @Override
        void run(LockClient client) {
            RestApi api = client.api();
            Terms terms = hold.terms(ttl, UUID.randomUUID().toString(), owner);
            // Either the reply or a signal decides the outcome, never both.
            Semaphore outcome = new Semaphore(1);
            Signals.onStop(signal -> {
                outcome.acquireUninterruptibly();
                withdraw(api, terms);
                System.exit(signal.exitCode());
            });
            Reply<Attempt> reply;
            try {
                reply = names.size() == 1 ? api.acquire(names.get(0), terms, wait) : api.acquireAll(names, terms, wait);
            } finally {
                outcome.acquireUninterruptibly();
            }
            keep(api, show(reply), names);
        }

        /** A waiting call has no token yet, but asking for a place with its claim id gives one, for one lock. */
        private void withdraw(RestApi api, Terms terms) {
            if (names.size() > 1) {
                Terminal.tell("A wait for several locks cannot be withdrawn; it ends with its --wait, or its --ttl");
                return;
            }
            try {
                api.revoke(api.enqueue(names.get(0), terms).value().token());
            } catch (HoldfastException | IllegalArgumentException e) {
                Terminal.tell("The place in line stays until it expires: " + e.getMessage());
            }
        }
    }

    @Command(name = "enqueue", description = "Take a place in a lock's line.")
    static final class Enqueue extends SequencerCommand {
        @Parameters(paramLabel = "NAME", description = "The lock.")
        private String name;

        @Option(names = "--ttl", paramLabel = "TIME", converter = Durations.Ttl.class, description = TTL_HELP)
        private @Nullable Duration ttl;

        @Mixin
        private HoldOptions hold;

        @Override
        void run(LockClient client) {
            keep(client.api(), show(client.api().enqueue(name, hold.terms(ttl, null, owner))));
        }
    }

    @Command(name = "lock", description = "Lock with the place that enqueue took.")
    static final class Lock extends TokenCommand {
        @Parameters(paramLabel = "NAME", arity = "0..1", description = "The lock.")
        private @Nullable String name;

        @Option(names = "--wait", paramLabel = "TIME", description = WAIT_HELP)
        private Duration wait = Duration.ZERO;

        @Override
        void run(LockClient client) throws IOException {
            Attempt attempt = show(client.api().lock(token(name), wait));
            keep(client.api(), attempt, List.of(attempt.sequencer().lock()));
        }
    }

    @Command(name = "keep-alive", description = "Renew a hold or a place in line.")
    static final class KeepAlive extends TokenCommand {
        @Parameters(paramLabel = "NAME", arity = "0..1", description = "The lock.")
        private @Nullable String name;

        @Option(
                names = "--ttl",
                paramLabel = "TIME",
                converter = Durations.Ttl.class,
                description = "For how long (default: as last time).")
        private @Nullable Duration ttl;

        @Override
        void run(LockClient client) throws IOException {
            keep(client.api(), show(client.api().keepAlive(token(name), ttl)));
        }
    }

    /** Ends sequencers. One that has ended already does not keep the others from being ended. */
    abstract static class Ending extends TokenCommand {
        @Parameters(paramLabel = "NAME", arity = "0..*", description = "The lock.")
        private List<String> names = new ArrayList<>();

        abstract Reply<Boolean> end(RestApi api, String token);

        abstract String done();

        @Override
        void run(LockClient client) throws IOException {
            List<String> tokens = new ArrayList<>();
            for (String name : names.isEmpty() ? Collections.<@Nullable String>singletonList(null) : names) {
                tokens.add(token(name));
            }
            List<String> over = new ArrayList<>();
            for (String token : tokens) {
                String lock = Claims.text(token, "lock").orElse("the lock");
                if (show(end(client.api(), token))) {
                    say(done() + " " + lock);
                } else {
                    over.add(lock);
                }
                savedTokens().forget(lock, token);
            }
            if (!over.isEmpty()) {
                throw new Failure(Exit.LOST, "The sequencer for " + String.join(", ", over) + " had already ended");
            }
        }
    }

    @Command(name = "unlock", description = "Release a hold.")
    static final class Unlock extends Ending {
        @Override
        Reply<Boolean> end(RestApi api, String token) {
            return api.release(token);
        }

        @Override
        String done() {
            return "Released";
        }
    }

    @Command(name = "revoke", description = "Give up a hold or a place in line.")
    static class Revoke extends Ending {
        @Override
        Reply<Boolean> end(RestApi api, String token) {
            return api.revoke(token);
        }

        @Override
        String done() {
            return "Gave up";
        }
    }

    @Command(name = "validate", description = "Check that a token proves a hold now.")
    static final class Validate extends TokenCommand {
        @Parameters(paramLabel = "NAME", description = "The lock.")
        private String name;

        @Option(names = "--client", paramLabel = "CLIENT", description = "Who claims to hold it (default: you).")
        private @Nullable String clientId;

        @Option(names = "--shared", description = "Ask about a shared hold.")
        private boolean shared;

        @Override
        void run(LockClient client) throws IOException {
            String token = givenToken().or(this::tokenOfRun).orElseGet(() -> savedToken(name));
            String holder = Optional.ofNullable(clientId)
                    .or(() -> Claims.text(connection.bearer().get(), "sub"))
                    .orElseThrow(() -> Failure.usage("Say with --client who claims to hold the lock"));
            Validation answer = show(client.api().validate(token, name, holder, shared ? Mode.SHARED : Mode.EXCLUSIVE));
            if (!answer.valid()) {
                throw new Failure(Exit.REFUSED, "Not valid (" + answer.code() + "): " + answer.detail());
            }
            say("Valid: " + holder + " holds " + name + " with fence " + answer.fence());
        }

        private Optional<String> tokenOfRun() {
            return Environment.get("HOLDFAST_TOKEN")
                    .filter(token -> Claims.text(token, "lock").equals(Optional.of(name)));
        }
    }
}
