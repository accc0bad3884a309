package dev.holdfast.faults.cluster;

import dev.holdfast.launcher.PrivateFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One process's wall clock, set apart from the machine's by libfaketime. */
public final class FakeClock {
    private final Path library;
    private final Path offsetFile;

    private FakeClock(Path library, Path offsetFile) {
        this.library = library;
        this.offsetFile = offsetFile;
        set(Duration.ZERO);
    }

    /** Empty if libfaketime is not installed. */
    static Optional<FakeClock> create(Path offsetFile) {
        return Stream.of("/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu", "/usr/lib64", "/usr/local/lib")
                .map(directory -> Path.of(directory, "faketime", "libfaketimeMT.so.1"))
                .filter(Files::exists)
                .findFirst()
                .map(library -> new FakeClock(library, offsetFile));
    }

    Map<String, String> environment() {
        return Map.of(
                "LD_PRELOAD", library.toString(),
                "FAKETIME_TIMESTAMP_FILE", offsetFile.toString(),
                "FAKETIME_CACHE_DURATION", "1",
                "FAKETIME_DONT_FAKE_MONOTONIC", "1",
                // With this work-around on, the JVM's timed waits return at once.
                "FAKETIME_FORCE_MONOTONIC_FIX", "0",
                "NO_FAKE_STAT", "1");
    }

    /** Steps the clock, within two seconds, to this far ahead of the machine's. */
    public void set(Duration offset) {
        try {
            PrivateFiles.write(offsetFile, "%+d%n".formatted(offset.toSeconds()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
