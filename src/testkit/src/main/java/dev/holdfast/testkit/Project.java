package dev.holdfast.testkit;

import dev.holdfast.launcher.Installation;
import java.nio.file.Path;

/** Files of the checkout and of its build. */
public final class Project {
    private Project() {}

    public static Path root() {
        return Installation.find().root();
    }

    public static Path war() {
        return Installation.find().war();
    }

    /** What this module's build has fetched. */
    static Path fetched(String name) {
        return root().resolve("src/testkit/target/servers").resolve(name);
    }

    /** A program of the JDK that runs the tests. */
    public static String jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }
}
