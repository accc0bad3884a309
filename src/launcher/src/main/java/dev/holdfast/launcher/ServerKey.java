package dev.holdfast.launcher;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Collections;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;

/** The private key and certificate with which a node serves HTTPS, from a PKCS #12 or JKS file. */
public final class ServerKey {
    private final Path file;
    private final String password;
    private final KeyStore store;
    private final String alias;

    public ServerKey(Path file, String password) {
        this.file = file.toAbsolutePath();
        this.password = password;
        try {
            store = KeyStore.getInstance(file.toFile(), password.toCharArray());
            alias = firstKey(store);
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw new LaunchException("Cannot use the key store " + file + ": " + e.getMessage());
        }
    }

    private static String firstKey(KeyStore store) throws GeneralSecurityException {
        for (String alias : Collections.list(store.aliases())) {
            if (store.entryInstanceOf(alias, KeyStore.PrivateKeyEntry.class)) {
                return alias;
            }
        }
        throw new GeneralSecurityException("it has no private key");
    }

    Path file() {
        return file;
    }

    String password() {
        return password;
    }

    String alias() {
        return alias;
    }

    /** Sockets that trust this certificate alone. */
    SSLSocketFactory trustingSockets() {
        try {
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context.getSocketFactory();
        } catch (GeneralSecurityException e) {
            throw new LaunchException("Cannot use the key store " + file, e);
        }
    }
}
