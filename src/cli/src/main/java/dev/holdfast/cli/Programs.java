package dev.holdfast.cli;

import dev.holdfast.protocol.JsonObject;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Finds and starts other programs as the user's shell would. */
final class Programs {
    private Programs() {}

    /** The same process, away from signals that are sent to this one's group, where the system has {@code setsid}. */
    static List<String> inOwnSession(List<String> command) {
        List<String> result = new ArrayList<>();
        find("setsid").ifPresent(setsid -> result.addAll(List.of(setsid.toString(), "--")));
        result.addAll(command);
        return result;
    }

    /** Starts a silent shell script of our own. The arguments begin with {@code $0}. */
    static Process startHelper(String script, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", script));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(inOwnSession(command));
        builder.environment().put("LC_ALL", "C");
        builder.environment().merge("PATH", "/usr/bin:/bin", (given, usual) -> usual + ":" + given);
        return builder.redirectErrorStream(true)
                .redirectOutput(Redirect.DISCARD)
                .start();
    }

    static void requireRunnable(String program) {
        if (find(program).isEmpty()) {
            boolean exists = candidates(program).stream().anyMatch(Files::exists);
            throw new Failure(
                    exists ? Exit.NOT_EXECUTABLE : Exit.NOT_FOUND,
                    JsonObject.quote(program) + (exists ? " is not an executable file" : " was not found"));
        }
    }

    private static Optional<Path> find(String program) {
        return candidates(program).stream()
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    private static List<Path> candidates(String program) {
        if (program.contains("/")) {
            return List.of(Path.of(program));
        }
        String path = System.getenv().getOrDefault("PATH", "/usr/bin:/bin");
        return Arrays.stream(path.split(File.pathSeparator, -1))
                .map(directory -> Path.of(directory, program))
                .toList();
    }

    /** Undoes the change of locale that {@code bin/holdfast} makes for Java's sake. */
    static ProcessBuilder builder(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command);
        String locale = System.getProperty("holdfast.caller.locale");
        if (locale != null) {
            builder.environment().compute("LC_ALL", (name, ours) -> locale.isEmpty() ? null : locale);
        }
        return builder;
    }
}
