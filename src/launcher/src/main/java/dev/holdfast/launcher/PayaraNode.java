package dev.holdfast.launcher;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.HttpsURLConnection;
import org.jspecify.annotations.Nullable;

/**
 * The Holdfast WAR on Payara Micro, as a child process. Its directory holds {@code server.log} and scratch files. Set it
 * up, then {@link #start()}; after {@link #close()} or {@link #kill()} it can be started again.
 */
public final class PayaraNode extends ServerProcess implements AutoCloseable {
    private static final String STOP_SIGNAL = "TERM";
    private static final String LISTENERS = "set configs.config.server-config.network-config.network-listeners";
    private static final Duration START_TIMEOUT = Duration.ofMinutes(5);
    private static final int PROBE_TIMEOUT_MS = 5_000;

    private final Installation installation = Installation.find();
    private final Path directory;
    private final int port;
    private final Map<String, String> environment = new HashMap<>();
    private List<String> jvmOptions = JvmOptions.QUICK_START;
    private List<String> commandPrefix = List.of();
    private InetAddress address = InetAddress.getLoopbackAddress();
    private String contextRoot = "";
    private List<String> arguments = List.of();
    private @Nullable Path jar;
    private @Nullable Path war;
    private @Nullable ServerKey serverKey;

    public PayaraNode(Path directory, int port) {
        super("The node");
        this.directory = directory.toAbsolutePath().normalize();
        this.port = port;
    }

    /** Adds settings. Holdfast's own are never inherited from this process. */
    public PayaraNode environment(Map<String, String> variables) {
        environment.putAll(variables);
        return this;
    }

    /** Replaces the default, {@link JvmOptions#QUICK_START}. Those of {@code payara-config/jvm.options} always apply. */
    public PayaraNode jvmOptions(List<String> options) {
        jvmOptions = List.copyOf(options);
        return this;
    }

    /** A program that runs {@code java} in its own place, such as {@code taskset -c 0}. */
    public PayaraNode commandPrefix(List<String> prefix) {
        commandPrefix = List.copyOf(prefix);
        return this;
    }

    /** Listens there, and not on loopback. */
    public PayaraNode bind(InetAddress address) {
        this.address = address;
        return this;
    }

    /** Serves below a path such as {@code /locks}. */
    public PayaraNode contextRoot(String path) {
        contextRoot = path;
        return this;
    }

    /** Deploys this file, and not the installation's. */
    public PayaraNode war(Path file) {
        war = file.toAbsolutePath();
        return this;
    }

    /** Runs this Payara Micro, and not the installation's. */
    public PayaraNode jar(Path file) {
        jar = file.toAbsolutePath();
        return this;
    }

    /** More options for Payara Micro itself. */
    public PayaraNode arguments(List<String> options) {
        arguments = List.copyOf(options);
        return this;
    }

    /** Serves HTTPS alone. */
    public PayaraNode https(ServerKey key) {
        serverKey = key;
        return this;
    }

    public PayaraNode start() {
        return launch().awaitReady();
    }

    /** Starts the process and returns at once. */
    public PayaraNode launch() {
        if (isRunning()) {
            throw new IllegalStateException("The node is already running");
        }
        claimPort();
        try {
            PrivateFiles.deleteTree(scratch());
            PrivateFiles.directory(scratch());
            ProcessBuilder builder = new ProcessBuilder(command());
            builder.environment().keySet().removeIf(PayaraNode::isSetting);
            builder.environment().putAll(environment);
            runsAs(new Child(builder, STOP_SIGNAL, logFile(), pidFile()));
            return this;
        } catch (IOException e) {
            throw new LaunchException("Cannot start Payara Micro in " + directory, e);
        }
    }

    /** Whether an environment variable is one that configures a Holdfast server. */
    public static boolean isSetting(String variable) {
        return variable.startsWith("HOLDFAST_") || variable.startsWith("MP_JWT_");
    }

    /** Ends a node that a killed launcher left in this directory, and throws if the port is still not free. */
    public void claimPort() {
        try {
            Child.endLeftover(pidFile(), scratchOption(), STOP_SIGNAL);
        } catch (IOException e) {
            throw new LaunchException("Cannot read " + pidFile(), e);
        }
        Ports.requireFree(address, port);
    }

    private List<String> command() throws IOException {
        Path config = installation.payaraConfig();
        List<String> command = new ArrayList<>(commandPrefix);
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(scratchOption(), "@" + config.resolve("jvm.options")));
        command.addAll(jvmOptions);
        if (serverKey != null) {
            command.add("@" + writeKeyOptions(serverKey));
        }
        command.addAll(List.of(
                "-jar",
                (jar == null ? installation.payaraJar() : jar).toString(),
                "--nohazelcast",
                "--disablephonehome"));
        command.addAll(
                List.of("--logproperties", config.resolve("logging.properties").toString()));
        command.addAll(List.of("--prebootcommandfile", writePreBoot(config).toString()));
        command.addAll(
                serverKey == null
                        ? List.of("--port", "" + port)
                        : List.of("--sslport", "" + port, "--sslcert", serverKey.alias()));
        command.addAll(List.of("--deploy", (war == null ? installation.war() : war).toString()));
        command.addAll(List.of("--contextroot", contextRoot.isEmpty() ? "/" : contextRoot));
        command.addAll(arguments);
        return command;
    }

    /** In a file, because anyone can read a command line. */
    private Path writeKeyOptions(ServerKey key) throws IOException {
        return PrivateFiles.write(
                scratch().resolve("key.options"),
                quoted("-Djavax.net.ssl.keyStore=" + key.file())
                        + quoted("-Djavax.net.ssl.keyStorePassword=" + key.password()));
    }

    private static String quoted(String option) {
        return '"' + option.replace("\\", "\\\\").replace("\"", "\\\"") + "\"\n";
    }

    private Path writePreBoot(Path config) throws IOException {
        List<String> commands = new ArrayList<>(Files.readAllLines(config.resolve("pre-boot.txt")));
        commands.add(LISTENERS + ".network-listener.http-listener.address=" + address.getHostAddress());
        commands.add(LISTENERS + ".network-listener.https-listener.address=" + address.getHostAddress());
        commands.add(LISTENERS + ".network-listener.http-listener.enabled=" + (serverKey == null));
        return Files.write(scratch().resolve("pre-boot.txt"), commands);
    }

    /** Returns when {@code /v1/ready} answers 200. If it never will, ends the process and throws with the cause. */
    public PayaraNode awaitReady() {
        Child started = started();
        if (!Child.await(START_TIMEOUT, () -> isReadyOrThrow(started))) {
            throw failure(started, "Holdfast was not ready within " + START_TIMEOUT.toMinutes() + " minutes");
        }
        return this;
    }

    /** Payara reports that it is ready even when it could not deploy; it then answers 404. */
    private boolean isReadyOrThrow(Child started) {
        boolean exited = !started.isAlive();
        PayaraLog log = new PayaraLog(started.logLines());
        int status = log.booted() ? probe() : 0;
        if (exited || status == HttpURLConnection.HTTP_NOT_FOUND) {
            Optional<String> cause = log.cause();
            throw failure(started, cause.orElse(exited ? "Payara Micro ended" : "Payara Micro did not deploy the WAR"));
        }
        return status == HttpURLConnection.HTTP_OK;
    }

    private LaunchException failure(Child started, String cause) {
        started.kill();
        return new LaunchException(cause + " (see " + logFile() + ")");
    }

    /** The status of {@code /v1/ready}, or 0 if there is no answer. */
    public int probe() {
        try {
            HttpURLConnection connection =
                    (HttpURLConnection) URI.create(url() + "/v1/ready").toURL().openConnection(Proxy.NO_PROXY);
            if (serverKey != null && connection instanceof HttpsURLConnection https) {
                https.setSSLSocketFactory(serverKey.trustingSockets());
                // The one trusted certificate is the node's own, whichever host names it is for.
                https.setHostnameVerifier((host, session) -> url().contains(host));
            }
            connection.setConnectTimeout(PROBE_TIMEOUT_MS);
            connection.setReadTimeout(PROBE_TIMEOUT_MS);
            try {
                return connection.getResponseCode();
            } finally {
                connection.disconnect();
            }
        } catch (IOException noAnswer) {
            return 0;
        }
    }

    /** Where this machine reaches the node, such as {@code http://127.0.0.1:8080}, with no final slash. */
    public String url() {
        String host = (address.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : address).getHostAddress();
        return (serverKey == null ? "http://" : "https://") + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + port + contextRoot;
    }

    public int port() {
        return port;
    }

    public Path logFile() {
        return directory.resolve("server.log");
    }

    private Path pidFile() {
        return directory.resolve("server.pid");
    }

    private Path scratch() {
        return directory.resolve("scratch");
    }

    private String scratchOption() {
        return "-Djava.io.tmpdir=" + scratch();
    }

    /** Stops the node with SIGTERM, and removes what Payara unpacked. */
    @Override
    public void close() {
        if (wasStarted()) {
            started().stop();
            try {
                PrivateFiles.deleteTree(scratch());
            } catch (IOException e) {
                throw new LaunchException("Cannot remove " + scratch(), e);
            }
        }
    }
}
