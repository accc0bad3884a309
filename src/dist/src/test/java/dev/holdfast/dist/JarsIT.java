package dev.holdfast.dist;

import static dev.holdfast.dist.Packages.VERSION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.testkit.Project;
import dev.holdfast.testkit.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The jars, used away from the checkout. */
class JarsIT {
    @TempDir
    private Path directory;

    @Test
    void theCommandLineJarIsSmallAndRunsAlone() throws IOException {
        Path jar = Files.copy(Packages.built("cli", "holdfast-cli.jar"), directory.resolve("holdfast-cli.jar"));

        assertThat(Files.size(jar)).isLessThan(5_000_000);
        try (Shell shell = new Shell(jar, directory).through(List.of(Project.jdkTool("java"), "-jar"))) {
            assertThat(shell.holdfast("--version").expect(0).out()).isEqualTo("holdfast " + VERSION + "\n");
            assertThat(shell.holdfast("auth", "alice").expect(0).out()).startsWith("eyJ");
            assertThat(shell.holdfast("serve").expectError(1)).contains("no server", "archive");
        }
    }

    @Test
    @DisabledIfSystemProperty(named = "quick", matches = ".*", disabledReason = "-Dquick does not build them")
    void theClientComesWithSourcesAndJavadoc() throws IOException {
        assertThat(entries("sources")).contains("dev/holdfast/client/LockClient.java");
        assertThat(entries("javadoc")).anyMatch(name -> name.endsWith("dev/holdfast/client/LockClient.html"));
    }

    private static List<String> entries(String classifier) throws IOException {
        Path jar = Packages.built("client", "holdfast-client-" + VERSION + "-" + classifier + ".jar");
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return zip.stream().map(ZipEntry::getName).toList();
        }
    }

    @Test
    void anOutsideMavenProjectCompilesAgainstTheInstalledClient() throws IOException {
        Path repository = directory.resolve("repository");
        install(repository, "holdfast-parent", Project.root().resolve("pom.xml"));
        for (String module : List.of("protocol", "client")) {
            String artifact = "holdfast-" + module;
            install(repository, artifact, Project.root().resolve("src/" + module + "/pom.xml"));
            install(repository, artifact, Packages.built(module, artifact + "-" + VERSION + ".jar"));
        }
        Path outside = Project.root().resolve("src/dist/src/test/outside-project");

        try (Shell maven = new Shell(Path.of(System.getProperty("maven.command")), directory)) {
            maven.start(List.of("cp", "-R", outside.toString(), "project")).expect(0);
            // The build's own repository is only read, for plug-ins and the client's dependencies.
            maven.holdfast(
                            "--batch-mode",
                            "--file=project",
                            "-Dmaven.repo.local=" + repository,
                            "-Dmaven.repo.local.tail=" + System.getProperty("maven.repository"),
                            "-Dholdfast.version=" + VERSION,
                            "compile")
                    .expect(0);
        }

        assertThat(directory.resolve("project/target/classes/example/Report.class"))
                .exists();
    }

    private static void install(Path repository, String artifact, Path file) throws IOException {
        Path versioned = Files.createDirectories(repository.resolve("dev/holdfast/" + artifact + "/" + VERSION));
        Files.copy(file, versioned.resolve(artifact + "-" + VERSION + (file.endsWith("pom.xml") ? ".pom" : ".jar")));
    }
}
