package dev.holdfast.testkit;

import dev.holdfast.launcher.Child;
import dev.holdfast.launcher.LaunchException;
import dev.holdfast.launcher.PayaraNode;
import dev.holdfast.launcher.PrivateFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.NetworkInterface;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;

/**
 * The full Payara Server that the system property {@code holdfast.payara.home} names, on a copy of its stock domain. It
 * opens fixed ports on every address, so it runs only in a network namespace, and one at a time. Of a node's set-up it
 * takes the port, the environment and the WAR.
 */
final class PayaraServerProcess implements ServerProcess {
    private final NodeSetup setup;
    private final Path domains;
    private final Child asadmin;

    PayaraServerProcess(NodeSetup setup) {
        this.setup = setup;
        domains = setup.directory.resolve("domains");
        Path glassfish = Path.of(System.getProperty("holdfast.payara.home"), "glassfish");
        try {
            requireOnlyLoopback();
            PrivateFiles.deleteTree(domains);
            Files.createDirectories(domains);
            Programs.run("cp", "-R", glassfish.resolve("domains/domain1").toString(), domains.toString());
            ProcessBuilder builder = new ProcessBuilder(startDomain(glassfish));
            builder.environment().keySet().removeIf(PayaraNode::isSetting);
            builder.environment().putAll(setup.environment);
            asadmin = new Child(builder, "TERM", setup.logFile(), setup.directory.resolve("asadmin.pid"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void requireOnlyLoopback() throws IOException {
        for (NetworkInterface network : Collections.list(NetworkInterface.getNetworkInterfaces())) {
            if (network.isUp() && !network.isLoopback()) {
                throw new LaunchException("Payara Server would listen on " + network.getName()
                        + "; run it in a network namespace, as docs/deployment.md shows");
            }
        }
    }

    private List<String> startDomain(Path glassfish) throws IOException {
        Path preBoot = Files.writeString(domains.resolve("pre-boot.txt"), """
                set configs.config.server-config.network-config.network-listeners.network-listener.http-listener-1.port=%d
                set configs.config.server-config.hazelcast-config-specific-configuration.enabled=false
                """.formatted(setup.port));
        Path postBoot = Files.writeString(
                domains.resolve("post-boot.txt"), "deploy --name holdfast --contextroot / " + setup.war + "\n");
        return List.of(
                Project.jdkTool("java"),
                "-jar",
                glassfish.resolve("lib/client/appserver-cli.jar").toString(),
                "start-domain",
                "--verbose",
                "--domaindir=" + domains,
                "--prebootcommandfile=" + preBoot,
                "--postbootcommandfile=" + postBoot,
                "domain1");
    }

    @Override
    public void awaitReady() {
        Readiness.await(setup, asadmin, () -> logged("successfully deployed"), () -> logged("deploy failed"));
    }

    private boolean logged(String text) {
        return asadmin.logLines().stream().anyMatch(line -> line.contains(text));
    }

    /** The server is the one child of {@code asadmin}. */
    @Override
    public ProcessHandle handle() {
        return asadmin.handle().children().findFirst().orElseGet(asadmin::handle);
    }

    @Override
    public URI healthUrl() {
        return setup.url().resolve("/health");
    }

    @Override
    public void kill() {
        asadmin.kill();
    }

    @Override
    public void stop() {
        asadmin.stop();
    }
}
