package dev.holdfast.acceptance;

import dev.holdfast.testkit.Patience;
import dev.holdfast.testkit.Project;
import dev.holdfast.testkit.Rest;
import dev.holdfast.testkit.Server;
import dev.holdfast.testkit.TcpProxy;
import java.net.URI;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.awaitility.core.ConditionFactory;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.importer.ZipImporter;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * The base of every test of the deployed WAR. All such tests share one node and one database, so each takes its lock
 * names from {@link #uniqueName}. The helpers work from {@code @BeforeAll} on.
 */
@ExtendWith(ConcurrentArquillian.class)
public abstract class ServiceTest {
    private static @Nullable WebArchive war;

    @Deployment(testable = false)
    public static synchronized WebArchive builtWar() {
        if (war == null) {
            war = ShrinkWrap.create(ZipImporter.class, "holdfast.war")
                    .importFrom(Project.war().toFile())
                    .as(WebArchive.class);
        }
        return war;
    }

    protected static Service service() {
        return NodeContainer.service();
    }

    protected static Server server() {
        return Server.underTest();
    }

    /** {@code http://127.0.0.1:PORT}, without {@code /v1}. */
    protected static URI url() {
        return service().url();
    }

    /** A bearer token with these roles; {@code holdfast-lock} if none are given. */
    protected static String bearer(String client, String... roles) {
        return bearer(client, Duration.ofHours(1), roles);
    }

    protected static String bearer(String client, Duration life, String... roles) {
        return service().issuer().bearer(client, roles.length == 0 ? List.of("holdfast-lock") : List.of(roles), life);
    }

    protected static Rest as(String client, String... roles) {
        return new Rest(url(), bearer(client, roles));
    }

    protected static Rest admin() {
        return as("admin", "holdfast-admin");
    }

    protected static String uniqueName() {
        return "test/" + UUID.randomUUID();
    }

    /** A connection as the owner of the schema. */
    protected static Connection connect() throws SQLException {
        return service().database().connect();
    }

    protected static String jdbcUrl() {
        return service().database().url();
    }

    /** A new proxy in front of the node, for the caller to close. */
    protected static TcpProxy proxy() {
        return new TcpProxy(url().getPort());
    }

    protected static ConditionFactory eventually() {
        return Patience.eventually();
    }
}
