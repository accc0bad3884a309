package dev.holdfast.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.launcher.Database;
import dev.holdfast.launcher.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The built WAR in an application server, as a process of its own on loopback. Changes of set-up apply from the next
 * start. The port stays the same across restarts.
 */
public final class Node implements AutoCloseable {
    private final Site site;
    private final Server server;
    private final NodeSetup setup;
    private volatile @Nullable ServerProcess process;

    Node(Site site, Server server, Path directory) {
        this.site = site;
        this.server = server;
        setup = new NodeSetup(directory, Ports.free());
        setup.environment.putAll(site.environment());
    }

    public Node env(String name, String value) {
        return env(Map.of(name, value));
    }

    public Node env(Map<String, String> variables) {
        setup.environment.putAll(variables);
        return this;
    }

    public Node withoutEnv(String... names) {
        List.of(names).forEach(setup.environment::remove);
        return this;
    }

    public Node jvmOptions(String... options) {
        setup.addJvmOptions(List.of(options));
        return this;
    }

    /** A program that runs {@code java} in its own place, such as {@code taskset -c 0}. */
    public Node commandPrefix(String... prefix) {
        setup.commandPrefix = List.of(prefix);
        return this;
    }

    public Node war(Path file) {
        setup.war = file;
        return this;
    }

    /** Serves below a path such as {@code /locks}. */
    public Node contextRoot(String path) {
        setup.contextRoot = path;
        return this;
    }

    public Node https(SelfSignedKey key) {
        setup.tls = key;
        return this;
    }

    /** Reaches the database through a pool of the application server, in place of the {@code HOLDFAST_DB_} settings. */
    public Node serverDataSource(Database database) {
        setup.serverDataSource = true;
        setup.environment.keySet().removeAll(database.environment().keySet());
        return env("HOLDFAST_DATASOURCE", server == Server.WILDFLY ? "java:/jdbc/site" : "jdbc/site")
                .env("SITE_DB_URL", database.url())
                .env("SITE_DB_USER", database.user())
                .env("SITE_DB_PASSWORD", database.password());
    }

    public Node start() {
        return launch().awaitReady();
    }

    /** Starts the process without waiting for it, so that several nodes can start together. */
    public Node launch() {
        if (isRunning()) {
            throw new IllegalStateException("The node is already running");
        }
        process = server.launch(setup);
        return this;
    }

    /** Returns once {@code /v1/ready} answers 200; if it never will, ends the process and throws with the cause. */
    public Node awaitReady() {
        started().awaitReady();
        return this;
    }

    /** Returns the WAR's first refusal at {@code /v1/ready}. A server that is still booting has a 503 of its own. */
    public Reply awaitDeployedButNotReady() {
        Rest probe = anonymous();
        return Patience.eventually()
                .atMost(Duration.ofMinutes(3))
                .ignoreExceptionsInstanceOf(UncheckedIOException.class)
                .until(
                        () -> probe.get("ready"),
                        reply -> reply.header("Content-Type").startsWith("application/problem+json"));
    }

    public Server server() {
        return server;
    }

    /** {@code http://127.0.0.1:PORT[/context]}, without {@code /v1}. */
    public URI url() {
        return setup.url();
    }

    public URI healthUrl() {
        return started().healthUrl();
    }

    public int port() {
        return setup.port;
    }

    public long pid() {
        return started().handle().pid();
    }

    public boolean isRunning() {
        ServerProcess current = process;
        return current != null && current.handle().isAlive();
    }

    /** A caller with these roles; {@code holdfast-lock} if none are given. */
    public Rest rest(String client, String... roles) {
        return anonymous().withBearer(site.bearer(client, roles));
    }

    public Rest anonymous() {
        return setup.anonymous();
    }

    public Path logFile() {
        return setup.logFile();
    }

    /** The output of all its starts. */
    public String log() {
        try {
            return new String(Files.readAllBytes(logFile()), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** SIGKILL. */
    public void kill() {
        started().kill();
    }

    /** SIGTERM, and waits for the end. */
    public void stop() {
        started().stop();
    }

    /** SIGSTOP. */
    public void freeze() {
        signal("STOP");
    }

    /** SIGCONT. */
    public void thaw() {
        signal("CONT");
    }

    private void signal(String name) {
        Programs.run("/bin/sh", "-c", "kill -s " + name + " " + pid());
    }

    private ServerProcess started() {
        ServerProcess current = process;
        if (current == null) {
            throw new IllegalStateException("The node was never started");
        }
        return current;
    }

    @Override
    public void close() {
        if (isRunning()) {
            kill();
        }
    }
}
