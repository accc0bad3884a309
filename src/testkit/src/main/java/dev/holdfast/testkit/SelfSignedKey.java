package dev.holdfast.testkit;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.UUID;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A PKCS #12 file with a key and a certificate for localhost and 127.0.0.1. It serves as a trust store too. */
public record SelfSignedKey(Path file, String password) {

    public static SelfSignedKey create(Path directory) {
        String id = UUID.randomUUID().toString();
        SelfSignedKey key = new SelfSignedKey(
                directory.resolve("tls-" + id + ".p12"), UUID.randomUUID().toString());
        Programs.run(
                Project.jdkTool("keytool"),
                "-genkeypair",
                "-keyalg",
                "RSA",
                "-dname",
                "CN=localhost",
                "-ext",
                "san=dns:localhost,ip:127.0.0.1",
                "-keystore",
                key.file.toString(),
                "-storepass",
                key.password);
        return key;
    }

    /** Trusts this certificate alone. */
    public SSLContext trust() {
        try {
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(KeyStore.getInstance(file.toFile(), password.toCharArray()));
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException("Cannot read " + file, e);
        }
    }
}
