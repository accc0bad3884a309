package dev.holdfast.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.Limits;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that goes on with a sequencer that the caller already has. */
abstract class TokenCommand extends SequencerCommand {
    @Option(
            names = "--token",
            paramLabel = "TOKEN",
            description = "Use this, not the saved one; - reads standard input.")
    private @Nullable String token;

    Optional<String> givenToken() throws IOException {
        if ("-".equals(token)) {
            token = new String(System.in.readNBytes(Limits.BODY_BYTES), UTF_8);
        }
        return Optional.ofNullable(token).map(text -> text.replace("\uFEFF", "").strip());
    }

    /** The token to act with. The service goes by the token alone, so one for another lock is refused here. */
    String token(@Nullable String name) throws IOException {
        Optional<String> given = givenToken();
        if (given.isEmpty()) {
            return savedToken(name);
        }
        Optional<String> lock = Claims.text(given.get(), "lock");
        if (name != null && lock.isPresent() && !lock.get().equals(name)) {
            throw Failure.usage("The token is for " + JsonObject.quote(lock.get()) + ", not " + JsonObject.quote(name));
        }
        return given.get();
    }

    String savedToken(@Nullable String name) {
        if (name == null) {
            throw Failure.usage("Give the lock's name, or --token");
        }
        return savedTokens()
                .find(Limits.name("The name", name))
                .orElseThrow(() -> Failure.usage("No token is saved for " + JsonObject.quote(name)
                        + (owner == null ? "" : " and this --owner") + "; take the lock first, or give --token"));
    }
}
