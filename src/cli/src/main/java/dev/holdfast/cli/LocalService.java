package dev.holdfast.cli;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.holdfast.launcher.Database;
import dev.holdfast.launcher.EmbeddedPostgres;
import dev.holdfast.launcher.LaunchException;
import dev.holdfast.launcher.PayaraNode;
import dev.holdfast.launcher.Ports;
import dev.holdfast.launcher.PostgresBinaries;
import dev.holdfast.launcher.PrivateFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The life of one {@code serve}: it claims the home, starts the database and the server, and stops both. */
final class LocalService {
    private final Home home;
    private final PayaraNode node;
    private volatile @Nullable EmbeddedPostgres postgres;
    private volatile boolean stopping;

    LocalService(Home home, PayaraNode node) {
        this.home = home;
        this.node = node;
    }

    /** Runs until a signal ends this process, and throws if the service cannot start or ends by itself. */
    void run(Runnable whenReady) throws IOException {
        try (FileChannel claim =
                FileChannel.open(PrivateFiles.directory(home.directory()).resolve("serve.lock"), CREATE, WRITE)) {
            if (claim.tryLock() == null) {
                throw new Failure(
                        Exit.REFUSED,
                        "Another serve is using " + home.directory()
                                + home.localUrl().map(url -> ", at " + url).orElse("")
                                + "; stop it, or set HOLDFAST_HOME to another directory");
            }
            Signals.onStop(signal -> stopAndExit());
            try {
                start();
                whenReady.run();
                supervise();
            } catch (LaunchException e) {
                if (!stopping) {
                    throw e;
                }
            } finally {
                stop();
            }
        }
    }

    private void start() throws IOException {
        Files.deleteIfExists(home.urlFile());
        node.claimPort();
        Optional<String> url = Environment.get("HOLDFAST_DB_URL");
        node.environment(
                url.isPresent()
                        ? reachable(url.get()).environment()
                        : startPostgres().environment());
        Terminal.tell("Starting Payara Micro, which takes about 15 seconds");
        node.start();
        PrivateFiles.write(home.urlFile(), node.url() + "\n");
    }

    /** The WAR would wait for the database for ever, which at a prompt looks like a hang. */
    private static Database reachable(String url) {
        Database database = new Database(
                url,
                Environment.get("HOLDFAST_DB_USER").orElse(""),
                System.getenv().getOrDefault("HOLDFAST_DB_PASSWORD", "").replaceFirst("[\r\n]+$", ""));
        try {
            database.connect().close();
            return database;
        } catch (SQLException e) {
            throw new Failure(
                    Exit.UNREACHABLE,
                    "Cannot use the database at HOLDFAST_DB_URL (" + database + "): "
                            + String.valueOf(e.getMessage()).replace(url, database.toString()));
        }
    }

    private Database startPostgres() {
        EmbeddedPostgres embedded = new EmbeddedPostgres(
                PostgresBinaries.unpack(home.resolve("programs")), home.resolve("postgres"), Ports.free());
        Terminal.tell("Starting PostgreSQL on port " + embedded.port() + ", in " + embedded.dataDirectory());
        postgres = embedded;
        return embedded.start().database();
    }

    private void supervise() {
        EmbeddedPostgres embedded = postgres;
        while (embedded != null && node.isRunning() && !stopping) {
            CompletableFuture.anyOf(node.onExit(), embedded.onExit()).join();
            restartIfEnded(embedded);
        }
        node.onExit().join();
        throw new LaunchException("The server has ended (see " + node.logFile() + ")");
    }

    private synchronized void restartIfEnded(EmbeddedPostgres embedded) {
        if (!stopping && !embedded.isRunning()) {
            Terminal.tell("PostgreSQL has ended; starting it again (see " + embedded.logFile() + ")");
            embedded.start();
        }
    }

    private void stopAndExit() {
        stopping = true;
        Terminal.tell("Stopping");
        try {
            stop();
        } catch (IOException | LaunchException e) {
            Terminal.tell(String.valueOf(e.getMessage()));
            System.exit(Exit.REFUSED);
        }
        System.exit(Exit.OK);
    }

    private synchronized void stop() throws IOException {
        Files.deleteIfExists(home.urlFile());
        node.close();
        EmbeddedPostgres embedded = postgres;
        if (embedded != null) {
            embedded.close();
        }
    }
}
