package dev.holdfast.acceptance.plugins;

import dev.holdfast.core.Policy;
import dev.holdfast.testkit.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.jboss.shrinkwrap.api.spec.JavaArchive;

/** Fills a directory for {@code HOLDFAST_PLUGINS}, with the shipped example and the test policies. */
public final class PluginDirectory {
    private PluginDirectory() {}

    public static Path create(Path directory) {
        Path built = Project.root().resolve("src/fair-share/target");
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(built, "*.jar")) {
            Files.createDirectories(directory);
            for (Path jar : jars) {
                Files.copy(jar, directory.resolve(jar.getFileName()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        ShrinkWrap.create(JavaArchive.class)
                .addClass(TestPolicies.class)
                .addAsServiceProvider(Policy.class, TestPolicies.class.getDeclaredClasses())
                .as(ZipExporter.class)
                .exportTo(directory.resolve("test-policies.jar").toFile());
        return directory;
    }
}
