package dev.holdfast.workloads;

import java.io.IOException;
import java.net.URI;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Where plain HTTP calls go.
 *
 * @param base the URL to which a slash and each call's path are added
 * @param tls for {@code https}; the JVM's default if null
 */
public record Endpoint(
        URI base, @Nullable String bearer, @Nullable SSLContext tls) {
    /** A Holdfast server, given as {@code http(s)://HOST:PORT[/context]}. */
    public static Endpoint holdfast(String url, String bearer, @Nullable SSLContext tls) {
        URI base = URI.create(url.strip().replaceFirst("/+$", "") + "/v1");
        return new Endpoint(base, bearer.strip().replaceFirst("(?i)^Bearer +", ""), tls);
    }

    public HttpConnection connect() throws IOException {
        return new HttpConnection(this);
    }

    /** Leaves the bearer token out. */
    @Override
    public String toString() {
        return base.toString();
    }
}
