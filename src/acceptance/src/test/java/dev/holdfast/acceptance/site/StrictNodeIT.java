package dev.holdfast.acceptance.site;

import static dev.holdfast.testkit.Patience.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.EncryptionMethod;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWEAlgorithm;
import com.nimbusds.jose.JWEHeader;
import com.nimbusds.jose.JWEObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.RSAEncrypter;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import dev.holdfast.acceptance.Transcript;
import dev.holdfast.acceptance.rest.Caller;
import dev.holdfast.testkit.Node;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Rest;
import dev.holdfast.testkit.Server;
import dev.holdfast.testkit.Site;
import dev.holdfast.testkit.Sql;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A node that takes only encrypted bearers, makes no lock by use, has another default policy, and rotates its key. */
class StrictNodeIT {
    private static Site site;
    private static Node node;
    private static RSAKey key;
    private static Caller alice;

    @BeforeAll
    static void start() throws IOException, JOSEException {
        site = Site.start();
        key = new RSAKeyGenerator(2048).generate();
        String pem = "-----BEGIN PRIVATE KEY-----\r\n"
                + Base64.getMimeEncoder().encodeToString(key.toPrivateKey().getEncoded())
                + "\r\n-----END PRIVATE KEY-----\r\n";
        Path keyFile = Files.writeString(site.directory().resolve("decrypt.pem"), pem);
        node = site.node(Server.underTest())
                .env("MP_JWT_DECRYPT_KEY_LOCATION", keyFile.toString())
                .env("HOLDFAST_AUTO_CREATE", "false")
                .env("HOLDFAST_DEFAULT_POLICY", "slim")
                .start();
        alice = new Caller("alice", as("alice"));
    }

    @AfterAll
    static void stop() {
        site.close();
    }

    @Test
    void aLockMustBeCreatedFirst() {
        alice.acquire("unknown").expect(404, "no-such-lock");
        alice.rest().post("sequencers", "lock", "unknown").expect(404, "no-such-lock");
        alice.create("known");
        alice.rest().post("acquire", "locks", List.of("known", "unknown")).expect(404, "no-such-lock");
        alice.look("unknown").expect(404, "no-such-lock");

        alice.finish(alice.hold("known"));
        alice.delete("known").expect(204);
        alice.acquire("known").expect(404, "no-such-lock");
    }

    @Test
    void aLockWithNoPolicyOfItsOwnGetsTheDefault() {
        assertThat(alice.create("default").string("policy")).isEqualTo("slim");
        alice.enqueue("default");
        alice.hold("default");
        assertThat(alice.create("ordered", "policy", "fifo").string("policy")).isEqualTo("fifo");
    }

    @Test
    void aBearerMustBeSignedAndThenEncrypted() {
        String signed = site.bearer("alice");
        String claimsAlone = new String(Base64.getUrlDecoder().decode(signed.split("\\.", 3)[1]), UTF_8);
        alice.rest().get("locks").expect(200);
        alice.rest().withBearer(signed).get("locks").expect(401, "unauthenticated");
        alice.rest()
                .withBearer(encrypt(claimsAlone, key, "RSA-OAEP-256", null))
                .get("locks")
                .expect(401, "unauthenticated");
    }

    @ParameterizedTest
    @ValueSource(strings = {"RSA-OAEP-256", "RSA-OAEP"})
    void aBodyMayBeEncrypted(String algorithm) {
        alice.create(algorithm);
        String body = Rest.json("lock", algorithm, "note", "größe").toJsonText();
        Reply hold =
                postJose("acquire", encrypt(body, key, algorithm, null) + "\n").expect(200);
        assertThat(alice.holderOf(algorithm).note()).isEqualTo("größe");

        String batch = Rest.json("calls", List.of(Rest.json("call", "release", "token", hold.token())))
                .toJsonText();
        postJose("batch", encrypt(batch, key, algorithm, null)).expect(200);
        assertThat(alice.inspect(algorithm).holders()).isEmpty();
    }

    @Test
    void aBodyThatDoesNotDecryptIsRefused() throws JOSEException {
        alice.create("untouched");
        String body = Rest.json("lock", "untouched").toJsonText();
        String genuine = encrypt(body, key, "RSA-OAEP-256", null);
        for (String bad : List.of(
                body,
                "a.b.c.d.e",
                genuine.substring(0, genuine.lastIndexOf('.')) + ".AAAAAAAAAAAAAAAAAAAAAA",
                encrypt(body, new RSAKeyGenerator(2048).generate(), "RSA-OAEP-256", null),
                encrypt(body, key, "RSA1_5", null))) {
            assertThat(postJose("acquire", bad).expect(400, "invalid").string("detail"))
                    .contains("decrypt");
        }
        assertThat(alice.inspect("untouched").holders()).isEmpty();
    }

    @Test
    void theManualsEncryptedExampleWorks() throws IOException {
        List<Transcript> examples = Transcript.in("lock-modes.md").stream()
                .filter(Transcript::isEncrypted)
                .toList();
        assertThat(examples).isNotEmpty();
        try (Sql sql = new Sql(site.database())) {
            examples.forEach(
                    example -> example.play(StrictNodeIT::as, sql, body -> encrypt(body, key, "RSA-OAEP-256", null)));
        }
    }

    @Test
    void aReplacedSigningKeyIsDroppedOnlyWellAfterItsLastSequencer() {
        alice.create("long-hold");
        Reply hold = alice.hold("long-hold", "ttlMs", 600_000);
        as("admin", "holdfast-admin").post("rotate-key").expect(200);
        String unusedKeys = "SELECT count(unused_since) FROM holdfast.signing_key";

        try (Sql sql = new Sql(site.database())) {
            // As if this were hours ago, and one look had missed the hold.
            sql.run("UPDATE holdfast.lock SET joined_at = joined_at - interval '4 hours' WHERE name = 'long-hold'");
            sql.run("""
                    UPDATE holdfast.signing_key
                    SET created_at = created_at - interval '4 hours',
                        unused_since = CASE WHEN kid = 1 THEN now() - interval '2 hours' END""");
            eventually().until(() -> sql.number(unusedKeys) == 0);
            alice.validate(hold.token(), "long-hold").expect(200);

            alice.finish(hold);
            eventually().until(() -> sql.number(unusedKeys) == 1);
            alice.release(hold.token()).expect(410, "ended");

            sql.run("UPDATE holdfast.signing_key SET unused_since = unused_since - interval '1 hour'");
            eventually().until(() -> alice.release(hold.token()).status() != 410);
            alice.release(hold.token()).expect(400, "bad-token");
            assertThat(sql.column("SELECT kid FROM holdfast.signing_key")).containsExactly("2");
        }
        alice.finish(alice.hold("long-hold"));
    }

    private static Rest as(String client, String... roles) {
        return node.anonymous().withBearer(encrypt(site.bearer(client, roles), key, "RSA-OAEP-256", "JWT"));
    }

    private static Reply postJose(String call, String body) {
        return alice.rest()
                .send(alice.rest()
                        .request(call)
                        .header("Content-Type", "application/jose")
                        .POST(BodyPublishers.ofString(body)));
    }

    private static String encrypt(String text, RSAKey recipient, String algorithm, String contentType) {
        JWEHeader header = new JWEHeader.Builder(JWEAlgorithm.parse(algorithm), EncryptionMethod.A256GCM)
                .contentType(contentType)
                .build();
        try {
            JWEObject jwe = new JWEObject(header, new Payload(text));
            jwe.encrypt(new RSAEncrypter(recipient));
            return jwe.serialize();
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
    }
}
