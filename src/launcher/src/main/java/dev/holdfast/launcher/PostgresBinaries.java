package dev.holdfast.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.tukaani.xz.XZInputStream;

/** PostgreSQL's programs ({@code initdb}, {@code pg_ctl} and {@code postgres}), unpacked once into a cache. */
public final class PostgresBinaries {
    private final Path bin;
    private final PostgresAccount account = PostgresAccount.choose();

    private PostgresBinaries(Path bin) {
        this.bin = bin;
    }

    /** Uses the cache that all of this user's databases share. */
    public static PostgresBinaries unpack() {
        return unpack(Path.of(System.getProperty("user.home"), ".cache", "holdfast"));
    }

    public static PostgresBinaries unpack(Path cache) {
        Path jar = Installation.find().postgresJar();
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            ZipEntry archive = zip.stream()
                    .filter(entry -> entry.getName().endsWith(".txz"))
                    .findFirst()
                    .orElseThrow(() -> new LaunchException(jar + " has no PostgreSQL in it"));
            Path home = cache.toAbsolutePath().resolve("postgres-%08x".formatted(archive.getCrc()));
            if (!Files.isDirectory(home)) {
                Path draft = Files.createTempDirectory(PrivateFiles.directory(cache), ".draft");
                try (InputStream tar = new XZInputStream(zip.getInputStream(archive))) {
                    run(List.of("tar", "-xof", "-", "-C", draft.toString()), tar);
                    publish(draft, home);
                } finally {
                    PrivateFiles.deleteTree(draft);
                }
            }
            return new PostgresBinaries(home.resolve("bin"));
        } catch (IOException e) {
            throw new LaunchException("Cannot unpack PostgreSQL into " + cache, e);
        }
    }

    private static void publish(Path draft, Path home) throws IOException {
        try {
            Files.move(draft, home, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            boolean anotherProcessWasFaster = Files.isDirectory(home);
            if (!anotherProcessWasFaster) {
                throw e;
            }
        }
    }

    /** The command line for one of the programs, which works for root too. */
    public List<String> command(String program, String... arguments) {
        List<String> command = new ArrayList<>(account.commandPrefix());
        command.add(bin.resolve(program).toString());
        command.addAll(List.of(arguments));
        return command;
    }

    PostgresAccount account() {
        return account;
    }

    /** Runs one of the programs to its end. */
    public void run(String program, String... arguments) {
        try {
            run(command(program, arguments), InputStream.nullInputStream());
        } catch (IOException e) {
            throw new LaunchException("Cannot run " + program, e);
        }
    }

    static void run(List<String> command, InputStream input) throws IOException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        try (OutputStream stdin = process.getOutputStream()) {
            input.transferTo(stdin);
        }
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            List<String> errors = output.lines()
                    .filter(line -> line.matches("\\S+: .*|.*FATAL.*"))
                    .toList();
            throw new IOException(
                    String.join("; ", errors.isEmpty() ? output.lines().toList() : errors));
        }
    }
}
