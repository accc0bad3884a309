package dev.holdfast.testkit;

import dev.holdfast.launcher.JvmOptions;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a test has asked of a node, for whichever server runs it. */
final class NodeSetup {
    final Path directory;
    final int port;
    final Map<String, String> environment = new HashMap<>();
    private final List<String> extraJvmOptions = new ArrayList<>();
    List<String> commandPrefix = List.of();
    Path war = Project.war();
    String contextRoot = "";
    boolean serverDataSource;

    @Nullable
    SelfSignedKey tls;

    NodeSetup(Path directory, int port) {
        this.directory = directory;
        this.port = port;
    }

    void addJvmOptions(List<String> options) {
        extraJvmOptions.addAll(options);
    }

    List<String> jvmOptions() {
        List<String> options = new ArrayList<>(JvmOptions.QUICK_START);
        options.addAll(extraJvmOptions);
        return options;
    }

    URI url() {
        return URI.create((tls == null ? "http" : "https") + "://127.0.0.1:" + port + contextRoot);
    }

    Rest anonymous() {
        Rest rest = new Rest(url(), null);
        return tls == null ? rest : rest.trusting(tls.trust());
    }

    Path logFile() {
        return directory.resolve("server.log");
    }
}
