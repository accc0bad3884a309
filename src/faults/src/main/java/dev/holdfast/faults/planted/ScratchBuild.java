package dev.holdfast.faults.planted;

import dev.holdfast.launcher.PrivateFiles;
import dev.holdfast.testkit.Programs;
import dev.holdfast.testkit.Project;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Set;

/** A copy of the sources in a temporary directory, so that a planted bug never touches the checkout or its WAR. */
public final class ScratchBuild implements AutoCloseable {
    private static final Set<String> LEFT_OUT = Set.of("target", ".git");

    private final Path directory = Files.createTempDirectory("holdfast-planted-");

    public ScratchBuild() throws IOException {
        Path root = Project.root();
        Files.walkFileTree(root, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path source, BasicFileAttributes attributes) throws IOException {
                if (!source.equals(root)
                        && LEFT_OUT.contains(source.getFileName().toString())) {
                    return FileVisitResult.SKIP_SUBTREE;
                }
                Files.createDirectories(directory.resolve(root.relativize(source)));
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path source, BasicFileAttributes attributes) throws IOException {
                Files.copy(source, directory.resolve(root.relativize(source)), StandardCopyOption.COPY_ATTRIBUTES);
                return FileVisitResult.CONTINUE;
            }
        });
    }

    /** Builds the WAR with the bug in it. */
    public Path build(Bug bug) throws IOException {
        for (Map.Entry<String, String> file : bug.plantedFiles().entrySet()) {
            Files.writeString(directory.resolve(file.getKey()), file.getValue());
        }
        Programs.run(new ProcessBuilder(
                        "./mvnw", "-q", "-Dquick", "-Dmaven.test.skip", "-pl", "src/server", "-am", "package")
                .directory(directory.toFile()));
        return directory.resolve(Project.root().relativize(Project.war()));
    }

    @Override
    public void close() throws IOException {
        PrivateFiles.deleteTree(directory);
    }
}
