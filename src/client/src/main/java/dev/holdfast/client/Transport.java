package dev.holdfast.client;

import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.ProblemException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpRetryException;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URL;
import java.net.UnknownHostException;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * HTTP to whichever server works. It uses {@link HttpURLConnection}, which starts faster and costs less for each
 * request than {@code java.net.http}.
 */
final class Transport {
    /** Three of the service's heartbeats. */
    private static final int STREAM_SILENCE_MS = 6_000;

    private static final int MAX_CONNECT_MS = 3_000;
    private static final int UNAUTHORIZED = 401;

    /**
     * @param firstPatience how long to retry while no server has ever answered, when a wrong URL is the likely cause
     * @param patience how long to retry after that
     */
    record Timing(int timeoutMs, long firstPatience, long patience) {}

    private record Answer(HttpURLConnection connection, int status, long sentAt) {}

    private final Servers servers;
    private final Bearer bearer;
    private final Timing timing;
    private final @Nullable SSLSocketFactory tls;
    private final @Nullable Jwe jwe;
    private volatile boolean everAnswered;

    Transport(Servers servers, Bearer bearer, Timing timing, @Nullable SSLSocketFactory tls, @Nullable Jwe jwe) {
        this.servers = servers;
        this.bearer = bearer;
        this.timing = timing;
        this.tls = tls;
        this.jwe = jwe;
    }

    int serverCount() {
        return servers.count();
    }

    /** The one in use. */
    String server() {
        return servers.current();
    }

    int timeoutMs() {
        return timing.timeoutMs();
    }

    long patience() {
        return everAnswered ? timing.patience() : timing.firstPatience();
    }

    Response send(Request request) {
        return send(request, System.nanoTime());
    }

    /**
     * Sends a request until it is answered or patience runs out. An interrupt ends the retries, and stays set.
     *
     * @param waitUntil until when the service may rightly keep the answer back
     */
    Response send(Request request, long waitUntil) {
        long start = System.nanoTime();
        Retries retries = new Retries(this, start);
        while (true) {
            try {
                return attempt(request, (int) Nanos.millisUntil(waitUntil) + timing.timeoutMs());
            } catch (ServiceUnavailableException e) {
                long pause = retries.pauseAfter(e);
                boolean stillWaiting = (everAnswered || wasCutOff(e)) && !Nanos.passed(waitUntil + pause);
                boolean unsafe = !request.repeatable() && e.mayHaveHappened();
                if (unsafe || (retries.exhausted() && !stillWaiting) || !sleep(pause)) {
                    throw e;
                }
            }
        }
    }

    /** Whether the connection broke after the request had gone, as when a proxy ends a long wait. */
    private static boolean wasCutOff(ServiceUnavailableException failure) {
        return failure.mayHaveHappened() && failure.getCause() instanceof IOException;
    }

    /** Sends a request to one server. A refusal is returned, unless it is one that a retry may cure. */
    Response attempt(Request request, int timeoutMs) {
        return attempt(server(), request, timeoutMs);
    }

    Response attempt(String server, Request request, int timeoutMs) {
        try {
            return read(server, authorized(server, request, "application/json", timeoutMs));
        } catch (IOException e) {
            throw failure(server, true, e);
        }
    }

    /** Moves on from a server that is slow, or that answers but cannot do the work. */
    void leave(String server) {
        servers.failed(server);
    }

    /** Opens a stream of events on one server, or throws its refusal. */
    EventStream stream(Request request) {
        String server = servers.current();
        try {
            Answer answer = authorized(server, request, "text/event-stream", STREAM_SILENCE_MS);
            if (!String.valueOf(answer.connection().getContentType()).startsWith("text/event-stream")) {
                read(server, answer).orThrow();
                throw stranger(server, answer.status());
            }
            everAnswered = true;
            return new EventStream(
                    answer.connection().getInputStream(),
                    () -> servers.current().equals(server),
                    e -> failure(server, true, e));
        } catch (IOException e) {
            throw failure(server, true, e);
        }
    }

    /** Returns false if interrupted. */
    static boolean sleep(long nanos) {
        try {
            TimeUnit.NANOSECONDS.sleep(nanos);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private Answer authorized(String server, Request request, String accept, int timeoutMs) throws IOException {
        String header = bearer.header();
        Answer answer = exchange(server, open(server, request, header, accept, timeoutMs), request);
        if (answer.status() == UNAUTHORIZED) {
            byte[] refusal = body(answer);
            String fresh = bearer.replace(header);
            if (!fresh.equals(header)) {
                answer = exchange(server, open(server, request, fresh, accept, timeoutMs), request);
                if (answer.status() != UNAUTHORIZED) {
                    return answer;
                }
                refusal = body(answer);
            }
            JsonObject problem = parse(refusal);
            throw problem != null && problem.has("code")
                    ? HoldfastException.of(UNAUTHORIZED, problem)
                    : new HoldfastException(ErrorCode.UNAUTHENTICATED, server + " refused the bearer token");
        }
        return answer;
    }

    private HttpURLConnection open(String server, Request request, String authorization, String accept, int timeoutMs)
            throws IOException {
        HttpURLConnection connection = (HttpURLConnection) new URL(server + "/v1" + request.path()).openConnection();
        if (tls != null && connection instanceof HttpsURLConnection https) {
            https.setSSLSocketFactory(tls);
        }
        connection.setRequestMethod(request.method());
        connection.setInstanceFollowRedirects(false);
        connection.setUseCaches(false);
        connection.setConnectTimeout(Math.min(timeoutMs, MAX_CONNECT_MS));
        connection.setReadTimeout(timeoutMs);
        connection.setRequestProperty("Authorization", authorization);
        connection.setRequestProperty("Accept", accept + ", application/problem+json");
        if (request.body() != null) {
            connection.setDoOutput(true);
            boolean encrypted = jwe != null && request.method().equals("POST");
            connection.setRequestProperty("Content-Type", encrypted ? "application/jose" : "application/json");
        }
        return connection;
    }

    private Answer exchange(String server, HttpURLConnection connection, Request request) throws IOException {
        byte[] body = request.body() == null ? null : request.body().bytes();
        if (body != null && jwe != null && request.method().equals("POST")) {
            body = jwe.encrypt(body);
        }
        if (body != null && !request.repeatable()) {
            // A buffered request goes in one packet, but the JDK silently sends it again if the connection breaks.
            connection.setFixedLengthStreamingMode(body.length);
        }
        try {
            connection.connect();
        } catch (IOException e) {
            throw failure(server, false, e);
        }
        long sentAt = System.nanoTime();
        if (body != null) {
            try (OutputStream out = connection.getOutputStream()) {
                out.write(body);
            }
        }
        try {
            return new Answer(connection, connection.getResponseCode(), sentAt);
        } catch (HttpRetryException e) {
            // How the JDK reports a 401 to a streamed request.
            return new Answer(connection, e.responseCode(), sentAt);
        }
    }

    private Response read(String server, Answer answer) throws IOException {
        int status = answer.status();
        byte[] body = body(answer);
        JsonObject json = status == HttpURLConnection.HTTP_NO_CONTENT ? JsonObject.parse("{}") : parse(body);
        if (json == null || (status >= 300 && !json.has("code"))) {
            throw stranger(server, status);
        }
        everAnswered = true;
        if (status >= 500) {
            servers.failed(server);
        }
        Response response = new Response(server, status, json, answer.sentAt());
        return status == 429 || status >= 500 ? response.orThrow() : response;
    }

    /** Reads to the end, which returns the connection to the JDK's pool. */
    private static byte[] body(Answer answer) throws IOException {
        HttpURLConnection connection = answer.connection();
        try (InputStream in = answer.status() >= 400 ? connection.getErrorStream() : connection.getInputStream()) {
            return in == null ? new byte[0] : in.readAllBytes();
        }
    }

    private static @Nullable JsonObject parse(byte[] body) {
        try {
            return JsonObject.parse(body);
        } catch (ProblemException e) {
            return null;
        }
    }

    /** A proxy's error page, a server that is still deploying, a reply cut short, or another product altogether. */
    private ServiceUnavailableException stranger(String server, int status) {
        servers.failed(server);
        return new ServiceUnavailableException(
                server + " did not answer like a Holdfast service (HTTP " + status + ")", status / 100 != 4, null);
    }

    private ServiceUnavailableException failure(String server, boolean delivered, IOException cause) {
        servers.failed(server);
        String why = cause.getMessage() != null ? cause.getMessage() : cause.toString();
        if (cause instanceof UnknownHostException) {
            why = "unknown host";
        } else if (cause instanceof SocketTimeoutException) {
            why = "no answer in time";
        }
        return new ServiceUnavailableException("Cannot reach " + server + ": " + why, delivered, cause);
    }
}
