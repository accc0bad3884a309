package dev.holdfast.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.holdfast.client.RestApi;
import dev.holdfast.launcher.PrivateFiles;
import dev.holdfast.protocol.LockInfo;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The newest token for each lock of one service and owner, so that one command can go on from another. */
final class SavedTokens {
    private record Saved(long sequencer, String token) {
        boolean isLiveIn(LockInfo lock) {
            // Numbers start again when a lock is made anew, so the number alone may be a stranger's.
            Optional<String> client = Claims.text(token, "sub");
            return Stream.concat(lock.holders().stream(), lock.queue().stream())
                    .anyMatch(entry -> entry.sequencer() == sequencer && client.equals(Optional.of(entry.clientId())));
        }
    }

    private final Path directory;
    private final String service;
    private final @Nullable String owner;

    SavedTokens(Home home, String service, @Nullable String owner) {
        this.directory = home.resolve("tokens");
        this.service = service;
        this.owner = owner;
    }

    Optional<String> find(String lock) {
        return read(lock).map(Saved::token);
    }

    /** Saves the token, unless that would lose another sequencer's that is still live. Returns whether it did. */
    boolean save(RestApi api, String lock, long sequencer, String token) throws IOException {
        try (FileChannel turn = openTurn()) {
            turn.lock();
            Optional<Saved> other = read(lock).filter(saved -> saved.sequencer != sequencer);
            if (other.isPresent() && other.get().isLiveIn(api.inspect(lock).value())) {
                return false;
            }
            PrivateFiles.write(file(lock), sequencer + " " + token + "\n");
            return true;
        }
    }

    /** Removes this token, unless another has been saved since. */
    void forget(String lock, String token) throws IOException {
        if (Files.exists(file(lock))) {
            try (FileChannel turn = openTurn()) {
                turn.lock();
                if (find(lock).equals(Optional.of(token))) {
                    Files.delete(file(lock));
                }
            }
        }
    }

    private FileChannel openTurn() throws IOException {
        return FileChannel.open(PrivateFiles.directory(directory).resolve("turn"), CREATE, WRITE);
    }

    private Optional<Saved> read(String lock) {
        return Home.read(file(lock))
                .filter(text -> text.matches("\\d{1,18} \\S+"))
                .map(text -> text.split(" ", 2))
                .map(words -> new Saved(Long.parseLong(words[0]), words[1]));
    }

    /** A name may be long, and have any character in it, so the file is named by a digest. */
    private Path file(String lock) {
        String key = service + "\n" + lock + "\n" + Objects.requireNonNullElse(owner, "");
        return directory.resolve(UUID.nameUUIDFromBytes(key.getBytes(UTF_8)).toString());
    }
}
