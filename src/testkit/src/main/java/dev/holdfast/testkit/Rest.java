package dev.holdfast.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.protocol.JsonValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Plain REST calls with one bearer token: no retries, no caching, no checks. Paths are below {@code /v1/}, and fields
 * and query parameters are given as name, value, name, value. A broken connection is an {@link UncheckedIOException}.
 */
public final class Rest {
    private static final HttpClient PLAIN = clientBuilder().build();

    private final HttpClient http;
    private final URI url;
    private final @Nullable String bearer;
    private final Duration timeout;

    /** @param url {@code http://HOST:PORT[/context]} */
    public Rest(URI url, @Nullable String bearer) {
        this(PLAIN, url, bearer, Duration.ofMinutes(2));
    }

    private Rest(HttpClient http, URI url, @Nullable String bearer, Duration timeout) {
        this.http = http;
        this.url = url;
        this.bearer = bearer;
        this.timeout = timeout;
    }

    private static HttpClient.Builder clientBuilder() {
        return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).proxy(HttpClient.Builder.NO_PROXY);
    }

    public Rest at(URI otherUrl) {
        return new Rest(http, otherUrl, bearer, timeout);
    }

    public Rest withBearer(@Nullable String otherBearer) {
        return new Rest(http, url, otherBearer, timeout);
    }

    public Rest withTimeout(Duration otherTimeout) {
        return new Rest(http, url, bearer, otherTimeout);
    }

    public Rest trusting(SSLContext tls) {
        return new Rest(clientBuilder().sslContext(tls).build(), url, bearer, timeout);
    }

    /** A JSON object, which may be the value of another's field. Null values are left out. */
    public static JsonValue json(@Nullable Object... fields) {
        return out -> {
            for (int i = 0; i < fields.length; i += 2) {
                out.put(String.valueOf(fields[i]), fields[i + 1]);
            }
        };
    }

    /** A path with an encoded query. Null values are left out. */
    public static String query(String path, @Nullable Object... parameters) {
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        for (int i = 0; i < parameters.length; i += 2) {
            if (parameters[i + 1] != null) {
                query.add(parameters[i] + "=" + URLEncoder.encode(String.valueOf(parameters[i + 1]), UTF_8));
            }
        }
        return path + query;
    }

    public Reply get(String path, @Nullable Object... parameters) {
        return send(request(query(path, parameters)));
    }

    public Reply delete(String path, @Nullable Object... parameters) {
        return send(request(query(path, parameters)).DELETE());
    }

    public Reply post(String path, @Nullable Object... fields) {
        return send("POST", path, json(fields).toJsonText());
    }

    public CompletableFuture<Reply> postAsync(String path, @Nullable Object... fields) {
        return sendAsync(jsonRequest("POST", path, json(fields).toJsonText()));
    }

    /** {@code PUT /lock}. */
    public Reply putLock(String name, @Nullable Object... settings) {
        return send("PUT", query("lock", "name", name), json(settings).toJsonText());
    }

    /** Sends the body exactly as given, as {@code application/json}. */
    public Reply send(String method, String path, String body) {
        return send(jsonRequest(method, path, body));
    }

    /** Opens a stream of server-sent events, and fails unless the answer is 200. */
    public EventStream events(String path, @Nullable Object... parameters) {
        return EventStream.open(
                http,
                request(query(path, parameters))
                        .header("Accept", "text/event-stream")
                        .build());
    }

    /** A GET with the bearer token, to be changed at will and given to {@link #send(HttpRequest.Builder)}. */
    public HttpRequest.Builder request(String path) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(url + "/v1/" + path)).timeout(timeout);
        return bearer == null ? request : request.header("Authorization", "Bearer " + bearer);
    }

    public Reply send(HttpRequest.Builder request) {
        try {
            return sendAsync(request).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof IOException cause ? new UncheckedIOException(cause) : e;
        }
    }

    public CompletableFuture<Reply> sendAsync(HttpRequest.Builder request) {
        return http.sendAsync(request.build(), BodyHandlers.ofString(UTF_8))
                .thenApply(response -> new Reply(response.statusCode(), response.headers(), response.body()));
    }

    private HttpRequest.Builder jsonRequest(String method, String path, String body) {
        return request(path).header("Content-Type", "application/json").method(method, BodyPublishers.ofString(body));
    }
}
