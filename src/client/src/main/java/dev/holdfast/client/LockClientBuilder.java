package dev.holdfast.client;

import dev.holdfast.protocol.Limits;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.PublicKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** Describes a {@link LockClient}. Each method throws {@link IllegalArgumentException} for a value it cannot use. */
public final class LockClientBuilder {
    private static final long MAX_TIMEOUT_MS = 3_600_000;

    private final List<String> urls = new ArrayList<>();
    private @Nullable Supplier<String> auth;
    private long leaseMs = 15_000;
    private boolean caching = true;
    private int cacheSize = 256;
    private long idleTime = 5 * Nanos.SECOND;
    private @Nullable String owner;
    private int timeoutMs = 6_000;
    private long firstPatience = Nanos.SECOND;
    private long patience = 10 * Nanos.SECOND;
    private @Nullable SSLSocketFactory tls;
    private @Nullable Jwe jwe;
    private LongSupplier wallClockMs = System::currentTimeMillis;

    LockClientBuilder() {}

    /**
     * The service's nodes, each as {@code http(s)://HOST[:PORT][/context]}, or several with commas between. The client
     * uses the first until it fails, then the next. This replaces any given before.
     */
    public LockClientBuilder url(String... urls) {
        List<String> checked = new ArrayList<>();
        for (String url : String.join(",", urls).split(",", -1)) {
            if (!url.isBlank()) {
                checked.add(Servers.normalize(url));
            }
        }
        if (checked.isEmpty()) {
            throw new IllegalArgumentException("The service's URL is empty");
        }
        this.urls.clear();
        this.urls.addAll(checked);
        return this;
    }

    /**
     * The source of bearer JWTs, all with one {@code sub}. It is asked at the first call and again whenever the service
     * refuses the token. Renewals wait for it then, so it should answer within a fraction of the lease.
     */
    public LockClientBuilder auth(Supplier<String> auth) {
        this.auth = Objects.requireNonNull(auth);
        return this;
    }

    /**
     * How long locks outlive a client that has died, from 1 s to 24 h; 15 s by default. The lease is renewed after a
     * third of this, and holds survive an outage of about half of it.
     */
    public LockClientBuilder leaseTime(Duration leaseTime) {
        leaseMs = Arguments.between("The lease time", leaseTime, Limits.MIN_TTL_MS, Limits.MAX_TTL_MS);
        return this;
    }

    /**
     * Whether a closed hold's lock stays with the client until someone else asks; true by default. With false, every
     * acquire and every release is committed before it returns.
     */
    public LockClientBuilder caching(boolean caching) {
        this.caching = caching;
        return this;
    }

    /** How many idle locks to keep; 256 by default. Locks in use do not count. */
    public LockClientBuilder cacheSize(int cacheSize) {
        if (cacheSize < 1) {
            throw new IllegalArgumentException("The cache size must be at least 1, but is " + cacheSize);
        }
        this.cacheSize = cacheSize;
        return this;
    }

    /** How long to keep an idle lock; 5 s by default. */
    public LockClientBuilder idleTime(Duration idleTime) {
        this.idleTime = Arguments.notNegative("The idle time", idleTime);
        return this;
    }

    /** The label on holds whose {@link LockOptions} give none; {@code PID@HOST} by default. */
    public LockClientBuilder owner(String owner) {
        Arguments.text("The owner", owner, Limits.LABEL_BYTES);
        this.owner = owner;
        return this;
    }

    /**
     * How long a server may stay silent before the next is tried; 6 s by default. A thread that is sending notices an
     * interrupt only when the request ends, so this also bounds that delay.
     */
    public LockClientBuilder requestTimeout(Duration timeout) {
        timeoutMs = (int) Arguments.between("The request time-out", timeout, 1, MAX_TIMEOUT_MS);
        return this;
    }

    /**
     * How long to retry a call before throwing {@link ServiceUnavailableException}. Every URL is tried at least once. By
     * default 10 s, but only 1 s until a server has first answered, so that a wrong URL shows quickly.
     */
    public LockClientBuilder retryFor(Duration time) {
        patience = Arguments.notNegative("The time to retry for", time);
        firstPatience = patience;
        return this;
    }

    /** For HTTPS, trusts the certificates in this PEM or DER file, in place of the JVM's own. */
    public LockClientBuilder trustCertificates(Path file) {
        return trustStore(Trust.read(file));
    }

    /** For HTTPS, trusts the certificates in this store, in place of the JVM's own. */
    public LockClientBuilder trustStore(KeyStore store) {
        return sslContext(Trust.context(store));
    }

    /** For HTTPS, uses this context, which may also hold a client certificate. Host names are still checked. */
    public LockClientBuilder sslContext(SSLContext context) {
        tls = context.getSocketFactory();
        return this;
    }

    /**
     * Sends every POST body as a JWE for this RSA key, the public half of the service's {@code
     * MP_JWT_DECRYPT_KEY_LOCATION}. Such a service also wants its bearer tokens encrypted, by their issuer.
     */
    public LockClientBuilder encryptTo(PublicKey key) {
        jwe = new Jwe(key);
        return this;
    }

    /** For tests, which cannot suspend the machine. */
    LockClientBuilder wallClock(LongSupplier millis) {
        wallClockMs = millis;
        return this;
    }

    /**
     * Makes the client. It does not connect until it is used.
     *
     * @throws IllegalStateException without a {@link #url} and {@link #auth}
     */
    public LockClient build() {
        if (urls.isEmpty() || auth == null) {
            throw new IllegalStateException("A lock client needs " + (urls.isEmpty() ? "url(...)" : "auth(...)"));
        }
        Transport.Timing timing = new Transport.Timing(timeoutMs, firstPatience, patience);
        Transport transport = new Transport(new Servers(urls), new Bearer(auth), timing, tls, jwe);
        return new LockClient(new Engine(
                transport, new Engine.Settings(leaseMs, caching ? cacheSize : 0, idleTime, owner, wallClockMs)));
    }
}
