package dev.holdfast.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.client.LockClient;
import dev.holdfast.client.LockClientBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which service a command talks to, and as whom. */
final class Connection {
    private static final String LOOPBACK_URL = "(?i)https?://(localhost|127(\\.\\d+){3}|\\[::1])(:\\d+)?(/.*)?";
    private static final int AUTH_COMMAND_SECONDS = 60;

    @Option(
            names = {"-u", "--url"},
            paramLabel = "URL",
            description = "The service; default: HOLDFAST_URL, or else the local serve.")
    private @Nullable String url;

    @Option(
            names = "--ca-cert",
            paramLabel = "FILE",
            description = "PEM certificates to trust for HTTPS; default: HOLDFAST_CA_CERT.")
    private @Nullable String certificates;

    private final Home home = Home.find();

    LockClientBuilder client() {
        LockClientBuilder builder = LockClient.builder().url(urls().toArray(String[]::new));
        certificates().ifPresent(builder::trustCertificates);
        return builder.auth(bearer());
    }

    Optional<Path> certificates() {
        return Optional.ofNullable(certificates)
                .or(() -> Environment.get("HOLDFAST_CA_CERT"))
                .map(Path::of);
    }

    List<String> urls() {
        String given = Optional.ofNullable(url)
                .or(() -> Environment.get("HOLDFAST_URL"))
                .or(home::localUrl)
                .orElseThrow(() -> new Failure(
                        Exit.UNREACHABLE,
                        "No service is running on " + home.directory()
                                + "; start one with `holdfast serve`, or name one with -u or HOLDFAST_URL"));
        return Arrays.stream(given.split(","))
                .map(each -> each.strip().replaceFirst("(/v1)?/*$", ""))
                .toList();
    }

    /** The tokens saved for this service, in whatever order its nodes are named. */
    SavedTokens savedTokens(@Nullable String owner) {
        return new SavedTokens(home, String.join(",", urls().stream().sorted().toList()), owner);
    }

    Supplier<String> bearer() {
        Optional<String> token = Environment.get("HOLDFAST_AUTH");
        if (token.isPresent()) {
            return token::get;
        }
        Optional<String> command = Environment.get("HOLDFAST_AUTH_COMMAND");
        if (command.isPresent()) {
            return () -> outputOf(command.get());
        }
        // An admin's token for the local service must not go to a stranger.
        if (!home.hasIssuer() || !urls().stream().allMatch(this::isLocal)) {
            throw new Failure(Exit.NOT_ALLOWED, "No bearer token; set HOLDFAST_AUTH or HOLDFAST_AUTH_COMMAND");
        }
        AtomicBoolean askedBefore = new AtomicBoolean();
        return () -> home.localBearer(askedBefore.getAndSet(true));
    }

    private boolean isLocal(String candidate) {
        return candidate.matches(LOOPBACK_URL) || home.localUrl().equals(Optional.of(candidate));
    }

    private static String outputOf(String command) {
        try {
            Process process = Programs.builder(List.of("/bin/sh", "-c", command))
                    .redirectError(Redirect.INHERIT)
                    .start();
            process.getOutputStream().close();
            if (!process.waitFor(AUTH_COMMAND_SECONDS, TimeUnit.SECONDS)) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
                throw new Failure(Exit.NOT_ALLOWED, "HOLDFAST_AUTH_COMMAND took over " + AUTH_COMMAND_SECONDS + "s");
            }
            if (process.exitValue() != 0) {
                throw new Failure(Exit.NOT_ALLOWED, "HOLDFAST_AUTH_COMMAND exited with " + process.exitValue());
            }
            return new String(process.getInputStream().readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure(Exit.NOT_ALLOWED, "HOLDFAST_AUTH_COMMAND was interrupted");
        }
    }
}
