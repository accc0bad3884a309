package dev.holdfast.dist;

import dev.holdfast.testkit.Programs;
import dev.holdfast.testkit.Project;
import java.nio.file.Path;

/** What {@code ./mvnw package} leaves. */
final class Packages {
    static final String VERSION = System.getProperty("holdfast.version");

    private Packages() {}

    static Path built(String module, String file) {
        return Project.root().resolve("src").resolve(module).resolve("target").resolve(file);
    }

    /** Unpacks the archive there, and returns its {@code bin/holdfast}. */
    static Path unpackArchive(Path directory) {
        Path archive = built("dist", "holdfast-" + VERSION + ".tar.gz");
        Programs.run("tar", "-xzf", archive.toString(), "-C", directory.toString());
        return directory.resolve("holdfast-" + VERSION).resolve("bin/holdfast");
    }
}
