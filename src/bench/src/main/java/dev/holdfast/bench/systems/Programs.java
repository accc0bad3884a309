package dev.holdfast.bench.systems;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.launcher.Child;
import dev.holdfast.launcher.Installation;
import dev.holdfast.launcher.LaunchException;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds and runs other programs. */
public final class Programs {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);
    private static final Pattern VERSION = Pattern.compile("\\d+(\\.\\d+)+");

    private Programs() {}

    /** The program on the PATH, or else conda-forge's package of that name, installed once below {@code target}. */
    static String find(String name) throws IOException {
        Path prefix = Installation.find().root().resolve("target/peers").resolve(name);
        Path installed = prefix.resolve("bin").resolve(name);
        Path program = onPath(name).orElse(installed);
        if (!Files.isExecutable(program)) {
            Path micromamba = onPath("micromamba")
                    .orElseThrow(() -> new LaunchException(
                            "Put " + name + " on the PATH, or micromamba to fetch it, or leave it out with --systems"));
            run(List.of(
                    micromamba.toString(),
                    "create",
                    "--yes",
                    "--quiet",
                    "--prefix=" + prefix,
                    "--override-channels",
                    "--channel=conda-forge",
                    name));
        }
        return program.toString();
    }

    private static Optional<Path> onPath(String name) {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .map(directory -> Path.of(directory, name))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    static String jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    static String version(String program) throws IOException {
        Matcher version = VERSION.matcher(run(List.of(program, "--version")));
        return version.find() ? version.group() : "of unknown version";
    }

    /** The version in the name of the jar that this class came from. */
    static String version(Class<?> library) {
        String jar = library.getProtectionDomain().getCodeSource().getLocation().getPath();
        Matcher version = VERSION.matcher(jar.substring(jar.lastIndexOf('/')));
        return version.find() ? version.group() : "of unknown version";
    }

    static String run(List<String> command) throws IOException {
        return run(new ProcessBuilder(command));
    }

    /** Returns the output, and throws unless the program succeeds. */
    public static String run(ProcessBuilder command) throws IOException {
        Process process = command.redirectErrorStream(true).start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        int exitCode = process.onExit().join().exitValue();
        if (exitCode != 0) {
            throw new LaunchException(command.command().get(0) + " ended with " + exitCode + ": " + output.strip());
        }
        return output;
    }

    /** Starts a server, and returns when it listens on this port of loopback. */
    static Child serve(List<String> command, Path directory, int port) throws IOException {
        Path log = directory.resolve("server.log");
        ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
        Child server = new Child(builder, "TERM", log, directory.resolve("server.pid"));
        if (!Child.await(START_TIMEOUT, () -> !server.isAlive() || listens(port)) || !server.isAlive()) {
            server.kill();
            throw new LaunchException(command.get(0) + " did not start; see " + log);
        }
        return server;
    }

    private static boolean listens(int port) {
        try {
            new Socket(InetAddress.getLoopbackAddress(), port).close();
            return true;
        } catch (IOException notYet) {
            return false;
        }
    }
}
