package dev.holdfast.acceptance.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.EncryptionMethod;
import com.nimbusds.jose.JWEAlgorithm;
import com.nimbusds.jose.JWEHeader;
import com.nimbusds.jose.JWEObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.RSAEncrypter;
import dev.holdfast.client.Hold;
import dev.holdfast.client.HoldfastException;
import dev.holdfast.client.LockClient;
import dev.holdfast.client.LockClientBuilder;
import dev.holdfast.client.ServiceUnavailableException;
import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.testkit.Node;
import dev.holdfast.testkit.SelfSignedKey;
import dev.holdfast.testkit.Site;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.interfaces.RSAPublicKey;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** HTTPS and encrypted bodies need a node of their own, so one test covers both. */
@Isolated
class SecureClientIT extends ClientTest {
    @Test
    void overHttpsWithItsOwnTrustAndEncryptedBodies() throws Exception {
        Site site = closing(Site.on(service().database()));
        SelfSignedKey tls = SelfSignedKey.create(site.directory());
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        KeyPair keys = generator.generateKeyPair();
        Path decryptKey = pem(site, "PRIVATE KEY", keys.getPrivate().getEncoded());
        Node node = site.node(server())
                .https(tls)
                .env("MP_JWT_DECRYPT_KEY_LOCATION", decryptKey.toString())
                .start();
        JWEObject bearer = new JWEObject(
                new JWEHeader.Builder(JWEAlgorithm.RSA_OAEP_256, EncryptionMethod.A256GCM)
                        .contentType("JWT")
                        .build(),
                new Payload(site.bearer(identity)));
        bearer.encrypt(new RSAEncrypter((RSAPublicKey) keys.getPublic()));
        LockClientBuilder builder = builder().url(node.url().toString()).auth(bearer::serialize);

        LockClient untrusting = client(builder);
        assertThatThrownBy(() -> untrusting.acquire(name))
                .isInstanceOf(ServiceUnavailableException.class)
                .hasMessageContaining("certif");

        KeyStore store =
                KeyStore.getInstance(tls.file().toFile(), tls.password().toCharArray());
        byte[] certificate = store.getCertificate(store.aliases().nextElement()).getEncoded();
        builder.trustCertificates(pem(site, "CERTIFICATE", certificate));
        LockClient wrongKey =
                client(builder.encryptTo(generator.generateKeyPair().getPublic()));
        assertThatThrownBy(() -> wrongKey.acquire(name))
                .isInstanceOfSatisfying(
                        HoldfastException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.INVALID));

        LockClient client = client(builder.encryptTo(keys.getPublic()));
        Hold first = client.acquire(name);
        CompletableFuture<Hold> second = client.acquireAsync(name);
        eventually().until(first::isRecalled);
        assertThat(client.api().validate(first.token(), name, identity).value().valid())
                .isTrue();
        first.close();
        assertThat(result(second).fence()).isGreaterThan(first.fence());
    }

    private static Path pem(Site site, String kind, byte[] der) throws Exception {
        String text = "-----BEGIN %1$s-----\r\n%2$s\r\n-----END %1$s-----\r\n"
                .formatted(kind, Base64.getMimeEncoder().encodeToString(der));
        return Files.writeString(Files.createTempFile(site.directory(), "key", ".pem"), text);
    }
}
