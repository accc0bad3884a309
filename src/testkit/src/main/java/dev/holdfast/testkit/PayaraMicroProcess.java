package dev.holdfast.testkit;

import dev.holdfast.launcher.PayaraNode;
import dev.holdfast.launcher.ServerKey;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;

/** Payara Micro, as {@code holdfast serve} runs it. The system property {@code holdfast.payara.jar} names another version. */
final class PayaraMicroProcess implements ServerProcess {
    private final PayaraNode payara;

    PayaraMicroProcess(NodeSetup setup) {
        payara = new PayaraNode(setup.directory, setup.port)
                .environment(setup.environment)
                .jvmOptions(setup.jvmOptions())
                .commandPrefix(setup.commandPrefix)
                .contextRoot(setup.contextRoot)
                .war(setup.war);
        String otherVersion = System.getProperty("holdfast.payara.jar");
        if (otherVersion != null) {
            payara.jar(Path.of(otherVersion));
        }
        if (setup.tls != null) {
            payara.https(new ServerKey(setup.tls.file(), setup.tls.password()));
        }
        if (setup.serverDataSource) {
            payara.arguments(List.of(
                    "--addlibs",
                    Project.fetched("postgresql.jar").toString(),
                    "--postbootcommandfile",
                    Project.root().resolve("payara-config/datasource.txt").toString()));
        }
        payara.launch();
    }

    @Override
    public void awaitReady() {
        payara.awaitReady();
    }

    @Override
    public ProcessHandle handle() {
        return payara.process();
    }

    @Override
    public URI healthUrl() {
        return URI.create(payara.url()).resolve("/health");
    }

    @Override
    public void kill() {
        payara.kill();
    }

    @Override
    public void stop() {
        payara.close();
    }
}
