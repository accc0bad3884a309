package dev.holdfast.acceptance.site;

import static dev.holdfast.acceptance.site.IdentityProvider.claims;
import static dev.holdfast.acceptance.site.IdentityProvider.sign;
import static dev.holdfast.testkit.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jwt.JWTClaimsSet;
import dev.holdfast.acceptance.rest.Caller;
import dev.holdfast.launcher.Database;
import dev.holdfast.testkit.EventStream;
import dev.holdfast.testkit.Node;
import dev.holdfast.testkit.Project;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Rest;
import dev.holdfast.testkit.SelfSignedKey;
import dev.holdfast.testkit.Server;
import dev.holdfast.testkit.Site;
import dev.holdfast.testkit.Sql;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * A node fitted into a site that has its own ways: HTTPS below a context root, the server's connection pool, a DBA who
 * runs the migrations, an identity provider, and a short memory for idle locks.
 */
class ExistingSiteIT {
    private static Site site;
    private static IdentityProvider provider;
    private static ECKey key;
    private static Node node;
    private static Caller alice;
    private static long schemasBeforeTheDbaCame;
    private static Reply healthBeforeTheDbaCame;

    @BeforeAll
    static void start() throws IOException, JOSEException {
        site = Site.start();
        provider = new IdentityProvider();
        key = IdentityProvider.newKey();
        provider.publish(key);
        try (Sql dba = new Sql(site.database())) {
            dba.run("CREATE ROLE holdfast LOGIN PASSWORD 'service-password'");
            // The service could now make its schema, if it tried.
            dba.run("GRANT CREATE ON DATABASE postgres TO holdfast");
            node = fittedNode().launch();
            node.awaitDeployedButNotReady().expect(503, "unavailable");
            schemasBeforeTheDbaCame = dba.number("SELECT count(*) FROM pg_namespace WHERE nspname = 'holdfast'");
            healthBeforeTheDbaCame = getWithNoToken(node.healthUrl() + "/ready");
            migrateAsTheManualSays(dba);
        }
        node.awaitReady();
        alice = new Caller("alice", as(claims("alice", "offline_access", "holdfast-lock")));
    }

    private static Node fittedNode() {
        return site.node(Server.underTest())
                .https(SelfSignedKey.create(site.directory()))
                .contextRoot("/locks")
                .serverDataSource(new Database(site.jdbcUrl(), "holdfast", "service-password"))
                .env("HOLDFAST_MIGRATE", "false")
                .env("HOLDFAST_IDLE_SECONDS", "2")
                .env("HOLDFAST_ROLES_CLAIM", "realm_access.roles")
                .env("MP_JWT_VERIFY_PUBLICKEY_LOCATION", provider.jwksUrl())
                .env("MP_JWT_VERIFY_PUBLICKEY_ALGORITHM", "ES256")
                .env("MP_JWT_VERIFY_ISSUER", IdentityProvider.ISSUER)
                .env("MP_JWT_VERIFY_AUDIENCES", "locks,holdfast");
    }

    private static void migrateAsTheManualSays(Sql dba) throws IOException {
        Database database = site.database();
        Flyway.configure()
                .dataSource(database.url(), database.user(), database.password())
                .schemas("holdfast")
                .locations("filesystem:" + Project.root().resolve("db/migrations"))
                .load()
                .migrate();
        List<String> grants = Files.readAllLines(Project.root().resolve("docs/deployment.md")).stream()
                .filter(line -> line.startsWith("GRANT "))
                .toList();
        assertThat(grants).isNotEmpty();
        dba.run(String.join("\n", grants));
    }

    @AfterAll
    static void stop() {
        site.close();
        provider.close();
    }

    private static Reply getWithNoToken(String url) {
        return node.anonymous().send(node.anonymous().request("").uri(URI.create(url)));
    }

    @Test
    void microProfileHealthFollowsReadiness() {
        assertThat(healthBeforeTheDbaCame.expect(503).string("status")).isEqualTo("DOWN");
        getWithNoToken(node.healthUrl() + "/ready").expect(200);
    }

    @Test
    void theConsoleAndTheOpenApiDocumentKnowTheContextRoot() {
        assertThat(getWithNoToken(node.url() + "/").header("Location")).endsWith("/locks/console/");
        getWithNoToken(node.url() + "/console/main.js").expect(200);
        assertThat(node.anonymous().get("openapi.json").objects("servers"))
                .extracting(server -> server.string("url"))
                .containsExactly("/locks");
    }

    @Test
    void withMigrationOffTheNodeWaitsForTheDba() {
        assertThat(schemasBeforeTheDbaCame).isZero();
        node.anonymous().get("ready").expect(200);
    }

    @Test
    void locksWaitsAndEventsWorkOverTlsBelowTheContextRoot() {
        assertThat(node.url().toString()).startsWith("https://").endsWith("/locks");
        String lease = alice.newLease(60_000);
        try (EventStream events = alice.listen(lease)) {
            Reply hold = alice.hold("report", "lease", lease);
            CompletableFuture<Reply> waiter = alice.startWaiting("report");
            events.next("recalled");
            alice.finish(hold);
            alice.finish(waiter.join());
        }
        assertThat(alice.rest().get("history", "name", "report").objects("holds"))
                .hasSize(2);
        assertThat(alice.rest()
                        .send(alice.rest().request("").uri(node.url().resolve("/v1/ready")))
                        .status())
                .isEqualTo(404);
    }

    @Test
    void theServersPoolRecoversFromARestartOfTheDatabase() {
        Reply hold = alice.hold("kept", "ttlMs", 600_000);
        site.postgres().close();
        alice.keepAlive(hold.token()).expect(503, "unavailable");
        site.startDatabase();
        eventually().until(() -> alice.keepAlive(hold.token()).status() == 200);
        eventually()
                .during(Duration.ofSeconds(1))
                .until(() -> alice.look("kept").status() == 200);
    }

    @Test
    void theAudienceIsEnforced() throws JOSEException {
        as(claims("alice", "holdfast-read").audience("locks")).get("locks").expect(200);
        as(claims("alice", "holdfast-read").audience("account")).get("locks").expect(401, "unauthenticated");
        as(claims("alice", "holdfast-read").audience(List.of())).get("locks").expect(401, "unauthenticated");
    }

    @Test
    void rolesComeFromTheNamedClaimAlone() throws JOSEException {
        Rest limited = as(claims("alice", "holdfast-lock:billing/"));
        limited.post("acquire", "lock", "billing/run").expect(200);
        limited.post("acquire", "lock", "payroll/run").expect(403, "forbidden");
        as(claims("alice").claim("groups", List.of("holdfast-admin")))
                .get("locks")
                .expect(403, "forbidden");
    }

    @Test
    void theProvidersNewKeyIsPickedUpWithoutARestart() throws JOSEException {
        ECKey next = IdentityProvider.newKey();
        Rest withNextKey = alice.rest().withBearer(sign(next, claims("alice", "holdfast-read")));
        withNextKey.get("locks").expect(401, "unauthenticated");
        provider.publish(key, next);
        eventually()
                .pollInterval(Duration.ofMillis(250))
                .until(() -> withNextKey.get("locks").status() == 200);
        as(claims("alice", "holdfast-read")).get("locks").expect(200);
    }

    @Test
    void g2AnIdleLockIsCleanedUpUnlessSomethingKeepsItAndItsFencesStillRise() {
        alice.create("idle/created");
        alice.hold("idle/held", "ttlMs", 600_000);
        alice.enqueue("idle/queued", "ttlMs", 600_000);
        alice.finish(alice.hold("idle/delayed", "minHoldMs", 600_000));
        alice.hold("idle/abandoned", "ttlMs", 1_000);
        Reply before = alice.hold("idle/used");
        alice.finish(before);

        try (Sql sql = new Sql(site.database())) {
            eventually()
                    .untilAsserted(() -> assertThat(
                                    sql.column("SELECT name FROM holdfast.lock WHERE name LIKE 'idle/%'"))
                            .containsExactlyInAnyOrder("idle/created", "idle/held", "idle/queued", "idle/delayed"));
        }
        alice.look("idle/used").expect(404, "no-such-lock");
        Reply after = alice.hold("idle/used");
        assertThat(after.fence()).isGreaterThan(before.fence());
        alice.release(before.token()).expect(410, "ended");
        alice.finish(after);
    }

    private static Rest as(JWTClaimsSet.Builder claims) throws JOSEException {
        return node.anonymous().withBearer(sign(key, claims));
    }
}
