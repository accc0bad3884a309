package dev.holdfast.bench.probes;

import dev.holdfast.bench.systems.Holdfast;
import dev.holdfast.bench.systems.Programs;
import dev.holdfast.launcher.Installation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs {@code bin/holdfast} against a server, with a home of its own. */
record Commands(Holdfast holdfast, Path directory) {
    void run(String... arguments) throws IOException {
        List<String> words = new ArrayList<>(
                List.of(Installation.find().root().resolve("bin/holdfast").toString()));
        words.addAll(List.of(arguments));
        ProcessBuilder command = new ProcessBuilder(words);
        command.environment().keySet().removeIf(name -> name.startsWith("HOLDFAST_"));
        command.environment().put("HOLDFAST_URL", holdfast.url());
        command.environment().put("HOLDFAST_AUTH", holdfast.bearer());
        command.environment().put("HOLDFAST_HOME", directory.resolve("home").toString());
        Programs.run(command);
    }

    /** The first run after a build records the classes that later ones load faster. */
    void prime() throws IOException {
        run("run", Lab.newName(), "--", "true");
        run("--version");
    }
}
