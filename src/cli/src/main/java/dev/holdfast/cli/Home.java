package dev.holdfast.cli;

import dev.holdfast.launcher.LocalIssuer;
import dev.holdfast.launcher.PrivateFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** {@code HOLDFAST_HOME}: the data and keys of the local {@code serve}, and saved tokens. */
record Home(Path directory) {
    private static final Duration BEARER_TTL = Duration.ofDays(1);

    static Home find() {
        Path userHome = Path.of(Environment.get("HOME").orElse(System.getProperty("user.home")));
        return new Home(Environment.get("HOLDFAST_HOME")
                .map(Path::of)
                .orElse(userHome.resolve(".holdfast"))
                .toAbsolutePath());
    }

    Path resolve(String name) {
        return directory.resolve(name);
    }

    LocalIssuer issuer() {
        return new LocalIssuer(resolve("issuer"));
    }

    boolean hasIssuer() {
        return Files.isDirectory(resolve("issuer"));
    }

    /** Exists while {@code serve} runs. */
    Path urlFile() {
        return resolve("serve.url");
    }

    Optional<String> localUrl() {
        return read(urlFile());
    }

    /**
     * An admin's bearer token in the user's own name, since whoever can read the key can have any role. It is kept for
     * half its life, because signing would add much to a short command's time.
     */
    String localBearer(boolean renew) {
        Path file = resolve("issuer/bearer");
        Duration age =
                Duration.ofMillis(System.currentTimeMillis() - file.toFile().lastModified());
        if (!renew && age.compareTo(BEARER_TTL.dividedBy(2)) < 0) {
            return read(file).orElseGet(() -> localBearer(true));
        }
        String bearer = issuer().bearer(System.getProperty("user.name"), List.of(Roles.ADMIN), BEARER_TTL);
        try {
            PrivateFiles.write(file, bearer);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bearer;
    }

    static Optional<String> read(Path file) {
        try {
            return Optional.of(Files.readString(file).strip());
        } catch (NoSuchFileException absent) {
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
