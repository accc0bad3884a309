package dev.holdfast.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Files that only their owner can read, and that are never seen half written. */
public final class PrivateFiles {
    private PrivateFiles() {}

    /** Makes the directory and any missing parents, each for its owner alone. */
    public static Path directory(Path directory) throws IOException {
        if (!directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            return Files.createDirectories(directory);
        }
        return Files.isDirectory(directory)
                ? directory
                : Files.createDirectories(
                        directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    /** Replaces the file in one step. */
    public static Path write(Path file, String text) throws IOException {
        return Files.move(draft(file, text), file, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Reads the file, making it first if need be. Processes that race to make it all read the same text. */
    static String readOrCreate(Path file, Supplier<String> text) throws IOException {
        if (!Files.exists(file)) {
            Path draft = draft(file, text.get());
            try {
                Files.createLink(file, draft);
            } catch (FileAlreadyExistsException lostTheRace) {
                return Files.readString(file);
            } finally {
                Files.delete(draft);
            }
        }
        return Files.readString(file);
    }

    private static Path draft(Path file, String text) throws IOException {
        Path draft = Files.createTempFile(
                directory(file.toAbsolutePath().resolve("..").normalize()), ".draft", null);
        try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
            ByteBuffer bytes = UTF_8.encode(text);
            while (bytes.hasRemaining()) {
                channel.write(bytes);
            }
            channel.force(true);
        }
        return draft;
    }

    /** Deletes a directory with all that is in it, if it exists. Links are not followed. */
    public static void deleteTree(Path directory) throws IOException {
        if (Files.exists(directory, LinkOption.NOFOLLOW_LINKS)) {
            try (Stream<Path> paths = Files.walk(directory)) {
                for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        }
    }
}
