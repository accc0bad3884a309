package dev.holdfast.launcher;

import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where the server's files are: in a built checkout, or in an unpacked archive. */
public record Installation(Path root) {
    private static final String PAYARA_CONFIG = "payara-config";

    /** The checkout or archive that this code was loaded from. */
    public static Installation find() {
        for (Path directory = codeLocation(); directory != null; directory = directory.getParent()) {
            if (Files.isDirectory(directory.resolve(PAYARA_CONFIG))) {
                return new Installation(directory);
            }
        }
        throw new LaunchException(
                "This jar has no server in it; use bin/holdfast from the Holdfast archive or from a checkout");
    }

    private static Path codeLocation() {
        try {
            return Path.of(Installation.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
        } catch (URISyntaxException e) {
            throw new LaunchException("Cannot tell where Holdfast is installed", e);
        }
    }

    public Path war() {
        return file("holdfast.war", "src/server/target");
    }

    public Path payaraJar() {
        return file("payara-micro.jar", "src/launcher/target/runtime");
    }

    public Path payaraConfig() {
        return root.resolve(PAYARA_CONFIG);
    }

    Path postgresJar() {
        return file("postgres-binaries.jar", "src/launcher/target/runtime");
    }

    private Path file(String name, String directoryInCheckout) {
        boolean checkout = Files.exists(root.resolve("pom.xml"));
        Path file = root.resolve(checkout ? directoryInCheckout : "lib").resolve(name);
        if (!Files.isRegularFile(file)) {
            throw new LaunchException(file + " is missing" + (checkout ? "; build it with ./mvnw package" : ""));
        }
        return file;
    }
}
