package dev.holdfast.testkit;

import dev.holdfast.launcher.Child;
import dev.holdfast.launcher.JvmOptions;
import dev.holdfast.launcher.PayaraNode;
import dev.holdfast.launcher.Ports;
import dev.holdfast.launcher.PrivateFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stock WildFly in a base directory of its own, prepared by the scripts in {@code wildfly-config/}. */
final class WildFlyProcess implements ServerProcess {
    /** What {@code standalone.sh} gives the JVM. The script itself would stand between the tests and the process. */
    private static final List<String> MODULE_OPTIONS = List.of(
            "--add-modules=java.se",
            "--add-exports=java.naming/com.sun.jndi.ldap=ALL-UNNAMED",
            "--add-opens=java.base/java.io=ALL-UNNAMED",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "--add-opens=java.base/java.lang.invoke=ALL-UNNAMED",
            "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
            "--add-opens=java.base/java.net=ALL-UNNAMED",
            "--add-opens=java.base/java.security=ALL-UNNAMED",
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "--add-opens=java.base/java.util.concurrent=ALL-UNNAMED",
            "--add-opens=java.management/javax.management=ALL-UNNAMED",
            "--add-opens=java.naming/javax.naming=ALL-UNNAMED");

    /** What {@code holdfast.cli} alone makes of {@code standalone.xml}. That takes seconds, and is always the same. */
    private static volatile @Nullable String plainConfiguration;

    private final Path home = Project.fetched("wildfly");
    private final int managementPort = Ports.free();
    private final NodeSetup setup;
    private final Path base;
    private final Child child;

    WildFlyProcess(NodeSetup setup) {
        this.setup = setup;
        base = setup.directory.resolve("standalone");
        try {
            PrivateFiles.deleteTree(base);
            configure();
            deploy();
            child = new Child(server(), "TERM", setup.logFile(), setup.directory.resolve("server.pid"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void configure() throws IOException {
        Path configuration = Files.createDirectories(base.resolve("configuration"));
        try (Stream<Path> stock = Files.list(home.resolve("standalone/configuration"))) {
            for (Path file : stock.filter(Files::isRegularFile).toList()) {
                Files.copy(file, configuration.resolve(file.getFileName()));
            }
        }
        String extras = (setup.tls == null ? "" : script("tls.cli"))
                + (setup.contextRoot.isEmpty() ? "" : script("context-root.cli"))
                + (setup.serverDataSource ? script("datasource.cli") : "");
        Path xml = configuration.resolve("standalone.xml");
        String known = plainConfiguration;
        if (extras.isEmpty() && known != null) {
            Files.writeString(xml, known);
            return;
        }
        runCli(script("holdfast.cli") + extras);
        if (extras.isEmpty()) {
            plainConfiguration = Files.readString(xml);
        }
    }

    private void runCli(String commands) throws IOException {
        Path file = Files.writeString(base.resolve("setup.cli"), commands);
        ProcessBuilder cli = jbossModule(List.of(), JvmOptions.QUICK_START, "org.jboss.as.cli", "--file=" + file);
        Programs.run(cli.directory(Project.root().toFile()));
    }

    private static String script(String name) throws IOException {
        return Files.readString(Project.root().resolve("wildfly-config").resolve(name));
    }

    private void deploy() throws IOException {
        Path deployments = Files.createDirectories(base.resolve("deployments"));
        Files.copy(setup.war, deployments.resolve("holdfast.war"));
        if (setup.serverDataSource) {
            Files.copy(Project.fetched("postgresql.jar"), deployments.resolve("postgresql.jar"));
        }
    }

    private ProcessBuilder server() {
        List<String> options = new ArrayList<>(setup.jvmOptions());
        options.add("-Dorg.jboss.boot.log.file=" + base.resolve("log/server.log"));
        options.add("-Dlogging.configuration="
                + base.resolve("configuration/logging.properties").toUri());
        return jbossModule(
                setup.commandPrefix,
                options,
                "org.jboss.as.standalone",
                "-Djboss.home.dir=" + home,
                "-Djboss.http.port=" + (setup.tls == null ? setup.port : Ports.free()),
                "-Djboss.https.port=" + (setup.tls == null ? Ports.free() : setup.port),
                "-Djboss.management.http.port=" + managementPort);
    }

    private ProcessBuilder jbossModule(List<String> prefix, List<String> jvmOptions, String... moduleAndArguments) {
        List<String> command = new ArrayList<>(prefix);
        command.add(Project.jdkTool("java"));
        command.addAll(MODULE_OPTIONS);
        command.addAll(jvmOptions);
        command.addAll(List.of("-Djava.net.preferIPv4Stack=true", "-Djboss.server.base.dir=" + base));
        command.addAll(List.of("-jar", home + "/jboss-modules.jar", "-mp", home + "/modules"));
        command.addAll(List.of(moduleAndArguments));
        ProcessBuilder builder = new ProcessBuilder(command);
        Map<String, String> environment = builder.environment();
        environment.keySet().removeIf(PayaraNode::isSetting);
        environment.putAll(setup.environment);
        environment.put("JBOSS_HOME", home.toString());
        environment.put("HOLDFAST_CONTEXT_ROOT", setup.contextRoot);
        if (setup.tls != null) {
            environment.put("HOLDFAST_TLS_KEYSTORE", setup.tls.file().toString());
            environment.put("HOLDFAST_TLS_PASSWORD", setup.tls.password());
        }
        return builder;
    }

    @Override
    public void awaitReady() {
        Readiness.await(setup, child, () -> marked("deployed"), () -> marked("failed"));
    }

    /** The deployment scanner says how it went with a file beside the WAR. */
    private boolean marked(String outcome) {
        return Files.exists(base.resolve("deployments/holdfast.war." + outcome));
    }

    @Override
    public ProcessHandle handle() {
        return child.handle();
    }

    @Override
    public URI healthUrl() {
        return URI.create("http://127.0.0.1:" + managementPort + "/health");
    }

    @Override
    public void kill() {
        child.kill();
    }

    @Override
    public void stop() {
        child.stop();
    }
}
