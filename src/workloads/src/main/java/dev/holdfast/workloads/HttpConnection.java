package dev.holdfast.workloads;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.protocol.Call;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.JsonValue;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.Arrays;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/**
 * One kept-alive HTTP/1.1 connection, for one thread. A general client would take about as much CPU as the server
 * under test, on the same cores; this one makes one write and, usually, one read for each call.
 */
public final class HttpConnection implements AutoCloseable {
    private static final int CONNECT_TIMEOUT_MS = 30_000;
    /** Longer than the longest wait for a lock. */
    private static final int READ_TIMEOUT_MS = 330_000;

    private static final int BUFFER_BYTES = 4096;
    private static final int NO_CONTENT = 204;

    /** A reply, read whole. */
    public static final class Reply {
        private final int status;
        private final byte[] body;

        private Reply(int status, byte[] body) {
            this.status = status;
            this.body = body;
        }

        public int status() {
            return status;
        }

        public Reply expect(int expected) {
            if (status != expected) {
                String text = new String(body, UTF_8).replaceAll("eyJ[\\w.-]+", "<token>");
                throw new LoadException("Expected HTTP " + expected + " but got " + status + " "
                        + text.substring(0, Math.min(300, text.length())).strip());
            }
            return this;
        }

        public JsonObject json() {
            return JsonObject.parse(body);
        }
    }

    private final Endpoint endpoint;
    private final String path;
    private final String headers;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private Socket socket;
    private int position;
    private int limit;

    HttpConnection(Endpoint endpoint) throws IOException {
        this.endpoint = endpoint;
        String bearer = endpoint.bearer();
        path = endpoint.base().getRawPath() + "/";
        headers = " HTTP/1.1\r\nHost: " + endpoint.base().getRawAuthority()
                + (bearer == null ? "" : "\r\nAuthorization: Bearer " + bearer)
                + "\r\nContent-Type: application/json\r\nContent-Length: ";
        socket = open(endpoint);
    }

    private static Socket open(Endpoint endpoint) throws IOException {
        URI base = endpoint.base();
        boolean https = "https".equalsIgnoreCase(base.getScheme());
        int port = base.getPort() != -1 ? base.getPort() : https ? 443 : 80;
        Socket plain = new Socket();
        plain.connect(new InetSocketAddress(base.getHost(), port), CONNECT_TIMEOUT_MS);
        plain.setTcpNoDelay(true);
        plain.setSoTimeout(READ_TIMEOUT_MS);
        if (!https) {
            return plain;
        }
        SSLContext tls = endpoint.tls();
        SSLSocketFactory factory =
                tls == null ? (SSLSocketFactory) SSLSocketFactory.getDefault() : tls.getSocketFactory();
        SSLSocket secure = (SSLSocket) factory.createSocket(plain, base.getHost(), port, true);
        SSLParameters parameters = secure.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        secure.setSSLParameters(parameters);
        return secure;
    }

    /** Makes a Holdfast call that has to succeed, and returns its reply. */
    public JsonObject succeed(Call call) throws IOException {
        return post(call.name(), call).expect(200).json();
    }

    public Reply post(String target, JsonValue body) throws IOException {
        return call("POST", target, body);
    }

    public Reply call(String method, String target, JsonValue body) throws IOException {
        send(method, target, body);
        return receive();
    }

    /** A call with no body. */
    public Reply call(String method, String target) throws IOException {
        send(method, target, new byte[0]);
        return receive();
    }

    /** Sends a request, whose reply {@link #receive()} will wait for. */
    public void send(String method, String target, JsonValue body) throws IOException {
        send(method, target, body.toJson());
    }

    private void send(String method, String target, byte[] body) throws IOException {
        byte[] head = (method + " " + path + target + headers + body.length + "\r\n\r\n").getBytes(ISO_8859_1);
        byte[] request = Arrays.copyOf(head, head.length + body.length);
        System.arraycopy(body, 0, request, head.length, body.length);
        OutputStream out = socket.getOutputStream();
        out.write(request);
    }

    public Reply receive() throws IOException {
        String statusLine = line();
        if (!statusLine.startsWith("HTTP/1.") || statusLine.length() < 12) {
            throw new IOException("The reply is not HTTP");
        }
        int status = Integer.parseInt(statusLine, 9, 12, 10);
        int length = status == NO_CONTENT ? 0 : -1;
        boolean closing = false;
        for (String header = line(); !header.isEmpty(); header = line()) {
            if (startsWith(header, "content-length:")) {
                length = Integer.parseInt(
                        header.substring(header.indexOf(':') + 1).strip());
            }
            closing |= startsWith(header, "connection: close");
        }
        ByteArrayOutputStream body = new ByteArrayOutputStream(Math.max(0, length));
        if (length >= 0) {
            copy(length, body);
        } else {
            copyChunks(body);
        }
        if (closing) {
            socket.close();
            socket = open(endpoint);
        }
        return new Reply(status, body.toByteArray());
    }

    private static boolean startsWith(String header, String lowerCase) {
        return header.regionMatches(true, 0, lowerCase, 0, lowerCase.length());
    }

    private void copyChunks(ByteArrayOutputStream body) throws IOException {
        for (int size = Integer.parseInt(line(), 16); size > 0; size = Integer.parseInt(line(), 16)) {
            copy(size, body);
            line();
        }
        String trailer;
        do {
            trailer = line();
        } while (!trailer.isEmpty());
    }

    private void copy(int length, ByteArrayOutputStream body) throws IOException {
        for (int left = length; left > 0; ) {
            if (position == limit) {
                fill();
            }
            int part = Math.min(left, limit - position);
            body.write(buffer, position, part);
            position += part;
            left -= part;
        }
    }

    private String line() throws IOException {
        String start = "";
        while (true) {
            int from = position;
            while (position < limit && buffer[position] != '\n') {
                position++;
            }
            String text = start.concat(new String(buffer, from, position - from, ISO_8859_1));
            if (position < limit) {
                position++;
                return text.stripTrailing();
            }
            start = text;
            fill();
        }
    }

    private void fill() throws IOException {
        InputStream in = socket.getInputStream();
        position = 0;
        limit = Math.max(0, in.read(buffer));
        if (limit == 0) {
            throw new EOFException("The server closed the connection");
        }
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
