package dev.holdfast.server.config;

import dev.holdfast.core.Policy;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/** Loads policies from the jars in a directory. */
final class Plugins {
    private Plugins() {}

    static List<Policy> load(String directory) {
        List<URL> jars = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(Path.of(directory), "*.[jJ][aA][rR]")) {
            for (Path file : files) {
                jars.add(file.toUri().toURL());
            }
        } catch (IOException | InvalidPathException e) {
            throw new StartupException("HOLDFAST_PLUGINS names " + directory + ", which is not a readable directory");
        }
        ClassLoader loader = new URLClassLoader(jars.toArray(URL[]::new), Policy.class.getClassLoader());
        try {
            return ServiceLoader.load(Policy.class, loader).stream()
                    .<Policy>map(provider -> new FencedPolicy(provider.get()))
                    .toList();
        } catch (ServiceConfigurationError | LinkageError | RuntimeException e) {
            throw new StartupException("HOLDFAST_PLUGINS has a policy that does not load: " + e);
        }
    }
}
