package dev.holdfast.acceptance;

import dev.holdfast.testkit.Site;
import java.io.IOException;
import java.nio.file.Path;
import org.jboss.arquillian.container.spi.client.container.ContainerConfiguration;
import org.jboss.arquillian.container.spi.client.container.DeployableContainer;
import org.jboss.arquillian.container.spi.client.container.DeploymentException;
import org.jboss.arquillian.container.spi.client.protocol.ProtocolDescription;
import org.jboss.arquillian.container.spi.client.protocol.metadata.HTTPContext;
import org.jboss.arquillian.container.spi.client.protocol.metadata.ProtocolMetaData;
import org.jboss.arquillian.core.spi.LoadableExtension;
import org.jboss.shrinkwrap.api.Archive;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.jspecify.annotations.Nullable;

/**
 * Arquillian's adapter for the server under test. The vendors' adapters deploy once for each test class, which on Payara
 * Micro means a new process. This one deploys the first class's archive, and leaves it there for the rest of the run.
 */
public final class NodeContainer implements DeployableContainer<NodeContainer.Configuration> {
    private static @Nullable Site site;
    private static @Nullable Service service;
    private static @Nullable String failure;

    /** Registers the adapter. */
    public static final class Extension implements LoadableExtension {
        @Override
        public void register(ExtensionBuilder builder) {
            builder.service(DeployableContainer.class, NodeContainer.class);
        }
    }

    /** Empty, because system properties choose the server. */
    public static final class Configuration implements ContainerConfiguration {
        @Override
        public void validate() {}
    }

    static synchronized Service service() {
        if (service == null) {
            throw new IllegalStateException("Nothing is deployed yet");
        }
        return service;
    }

    @Override
    public Class<Configuration> getConfigurationClass() {
        return Configuration.class;
    }

    @Override
    public ProtocolDescription getDefaultProtocol() {
        return new ProtocolDescription("Local");
    }

    @Override
    public ProtocolMetaData deploy(Archive<?> archive) throws DeploymentException {
        deployOnce(archive);
        return new ProtocolMetaData()
                .addContext(new HTTPContext(
                        service().url().getHost(), service().url().getPort()));
    }

    private static synchronized void deployOnce(Archive<?> archive) throws DeploymentException {
        if (service == null && failure == null) {
            try {
                String attach = System.getProperty("attach");
                service = attach == null ? startWith(archive) : Service.load(Path.of(attach));
            } catch (IOException | RuntimeException e) {
                failure = "Cannot deploy " + archive.getName() + ": " + e.getMessage();
                throw new DeploymentException(failure, e);
            }
        }
        if (failure != null) {
            throw new DeploymentException(failure);
        }
    }

    private static Service startWith(Archive<?> archive) {
        site = Site.start();
        Path war = site.directory().resolve(archive.getName());
        archive.as(ZipExporter.class).exportTo(war.toFile());
        return Service.start(site, war);
    }

    @Override
    public void undeploy(Archive<?> archive) {
        // The next class uses it.
    }

    @Override
    public void stop() {
        stopSite();
    }

    private static synchronized void stopSite() {
        if (site != null) {
            site.close();
            site = null;
        }
    }
}
