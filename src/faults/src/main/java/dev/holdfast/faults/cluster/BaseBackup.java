package dev.holdfast.faults.cluster;

import dev.holdfast.launcher.EmbeddedPostgres;
import dev.holdfast.launcher.PrivateFiles;
import dev.holdfast.testkit.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;

/** Copies a running server for a standby. The embedded PostgreSQL comes without {@code pg_basebackup}. */
final class BaseBackup extends SimpleFileVisitor<Path> {
    private final Path source;
    private final Path target;

    private BaseBackup(Path source, Path target) {
        this.source = source;
        this.target = target;
    }

    static void take(EmbeddedPostgres server, Path target) {
        try (Sql session = new Sql(server.database())) {
            PrivateFiles.deleteTree(target);
            session.run("SELECT pg_backup_start('standby', fast => true)");
            Files.walkFileTree(server.dataDirectory(), new BaseBackup(server.dataDirectory(), target));
            String label = session.column("SELECT labelfile FROM pg_backup_stop(wait_for_archive => false)")
                    .get(0);
            Files.writeString(target.resolve("backup_label"), label);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) throws IOException {
        PrivateFiles.directory(target.resolve(source.relativize(directory)));
        return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
        Path name = source.relativize(file);
        boolean streamedLater = name.startsWith("pg_wal") && !name.toString().endsWith(".history");
        try {
            if (!streamedLater && !name.toString().startsWith("postmaster.")) {
                Files.copy(file, target.resolve(name));
            }
            return FileVisitResult.CONTINUE;
        } catch (IOException e) {
            return visitFileFailed(file, e);
        }
    }

    /** The server may remove a file meanwhile; replaying its log puts that right. */
    @Override
    public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
        if (failure instanceof NoSuchFileException) {
            return FileVisitResult.CONTINUE;
        }
        throw failure;
    }
}
