package dev.holdfast.cli;

import dev.holdfast.launcher.JvmOptions;
import dev.holdfast.launcher.PayaraNode;
import dev.holdfast.launcher.ServerKey;
import dev.holdfast.protocol.JsonObject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = {
            "Run the lock service on this machine.",
            "Without HOLDFAST_DB_URL it runs its own PostgreSQL, and without MP_JWT_ settings it trusts the tokens of"
                    + " `holdfast auth`. HOLDFAST_JAVA_OPTS adds options to the server's JVM."
        })
final class ServeCommand implements Callable<Integer> {
    private static final int MAX_PORT = 65_535;
    private static final Duration CONSOLE_LINK_TTL = Duration.ofHours(12);

    @Option(
            names = {"-p", "--port"},
            paramLabel = "PORT",
            description = "Default: 8080.")
    private int port = 8080;

    @Option(
            names = {"-l", "--policy"},
            paramLabel = "POLICY",
            description = "For locks that name none: fifo (default), slim or a plug-in's.")
    private @Nullable String policy;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "Default: 127.0.0.1. Any other than loopback needs --keystore or --behind-proxy.")
    private String bind = "127.0.0.1";

    @Option(
            names = "--keystore",
            paramLabel = "FILE",
            description = "Serve HTTPS with the key in this PKCS #12 file, whose password is in"
                    + " HOLDFAST_KEYSTORE_PASSWORD.")
    private @Nullable Path keystore;

    @Option(names = "--behind-proxy", description = "Allow plain HTTP off loopback, because a proxy provides HTTPS.")
    private boolean behindProxy;

    @Option(names = "--plugins", paramLabel = "DIR", description = "Load policies from the jars in this directory.")
    private @Nullable Path plugins;

    private final Home home = Home.find();

    @Override
    public Integer call() throws IOException {
        if (port < 1 || port > MAX_PORT) {
            throw Failure.usage("--port must be from 1 to " + MAX_PORT + ", not " + port);
        }
        InetAddress address = address();
        Map<String, String> settings = settings();
        PayaraNode node = new PayaraNode(home.resolve("server"), port)
                .bind(address)
                .jvmOptions(jvmOptions(Environment.get("HOLDFAST_JAVA_OPTS").orElse("")))
                .environment(settings);
        if (keystore != null) {
            node.https(new ServerKey(
                    keystore,
                    Environment.get("HOLDFAST_KEYSTORE_PASSWORD")
                            .orElseThrow(() -> Failure.usage("--keystore needs HOLDFAST_KEYSTORE_PASSWORD"))));
        }
        boolean ownIssuer = settings.keySet().stream().noneMatch(name -> name.startsWith("MP_JWT_"));
        if (ownIssuer) {
            node.environment(home.issuer().environment());
        }
        new LocalService(home, node).run(() -> announce(node, ownIssuer));
        return Exit.OK;
    }

    private InetAddress address() {
        try {
            InetAddress address = InetAddress.getByName(bind);
            if (!address.isLoopbackAddress() && keystore == null && !behindProxy) {
                throw Failure.usage("Tokens would cross the network in the clear on " + bind
                        + "; add --keystore FILE to serve HTTPS, or --behind-proxy if a proxy provides it");
            }
            return address;
        } catch (UnknownHostException e) {
            throw Failure.usage("--bind " + JsonObject.quote(bind) + " is not an address or a known host");
        }
    }

    private Map<String, String> settings() {
        Map<String, String> settings = new HashMap<>(System.getenv());
        settings.entrySet()
                .removeIf(entry -> !PayaraNode.isSetting(entry.getKey())
                        || entry.getValue().isBlank());
        if (policy != null) {
            settings.put("HOLDFAST_DEFAULT_POLICY", policy);
        }
        if (plugins != null) {
            if (!Files.isDirectory(plugins)) {
                throw Failure.usage("--plugins " + plugins + " is not a directory");
            }
            settings.put("HOLDFAST_PLUGINS", plugins.toAbsolutePath().toString());
        }
        return settings;
    }

    private static List<String> jvmOptions(String extra) {
        return JvmOptions.throughput(extra.isEmpty() ? List.of() : List.of(extra.split("\\s+")));
    }

    private void announce(PayaraNode node, boolean ownIssuer) {
        String url = node.url();
        String auth = Environment.get("HOLDFAST_HOME")
                        .map(given ->
                                "HOLDFAST_HOME=" + shellWord(home.directory().toString()) + " ")
                        .orElse("")
                + shellWord(System.getProperty("holdfast.command", "holdfast")) + " auth";
        Terminal.print("Holdfast is ready at " + url);
        Terminal.print("");
        Terminal.print("Take a lock:");
        Terminal.print("  curl -sS %s/v1/acquire -H \"Authorization: Bearer %s\" --data '{\"lock\": \"demo\"}'"
                .formatted(url, ownIssuer ? "$(" + auth + " me)" : "$HOLDFAST_AUTH"));
        Terminal.print("Open the console:");
        if (!ownIssuer) {
            Terminal.print("  " + url + "/console/");
        } else if (Terminal.showsResults()) {
            String user = System.getProperty("user.name");
            Terminal.print("  " + url + "/console/#token="
                    + home.issuer().bearer(user, List.of(Roles.ADMIN), CONSOLE_LINK_TTL));
        } else {
            // This output may be going to a log, where a token must not stand.
            Terminal.print("  echo \"" + url + "/console/#token=$(" + auth + " admin --role admin --ttl 12h)\"");
        }
        Terminal.print("");
        Terminal.print("The server's log is " + node.logFile() + ". Ctrl-C stops it.");
    }

    private static String shellWord(String text) {
        return text.matches("[\\w./@%+:,-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
