package dev.holdfast.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/**
 * A faulty network between a client and a port on loopback, for HTTP or PostgreSQL.
 *
 * <p>Some faults apply to chosen requests. A request is what a connection has sent since its previous reply, as
 * ISO-8859-1 text; for HTTP, that is the request line, the headers and the body.
 */
public final class TcpProxy implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final Duration SILENCE_POLL = Duration.ofMillis(10);

    private record Trap(Predicate<String> request, boolean dropsReply, CompletableFuture<String> caught) {}

    private record Delay(Predicate<String> request, Duration time) {
        static final Delay NONE = new Delay(request -> false, Duration.ZERO);

        void applyTo(String text) throws InterruptedException {
            if (request.test(text)) {
                Thread.sleep(time.toMillis());
            }
        }
    }

    private final ServerSocket listener;
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final List<Trap> traps = new CopyOnWriteArrayList<>();
    private volatile int targetPort;
    private volatile boolean refusing;
    private volatile Predicate<String> silenced = request -> false;
    private volatile Delay requestDelay = Delay.NONE;
    private volatile Delay replyDelay = Delay.NONE;

    public TcpProxy(int targetPort) {
        this.targetPort = targetPort;
        try {
            listener = new ServerSocket(0, 1024, LOOPBACK);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        inBackground(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    public URI url() {
        return URI.create("http://127.0.0.1:" + port());
    }

    /** Sends new connections to another port. */
    public void retarget(int port) {
        targetPort = port;
    }

    /** Lets the next matching request through, and cuts its connection in place of the reply. Gives the request. */
    public CompletableFuture<String> dropNextReply(Predicate<String> request) {
        return trap(request, true);
    }

    /** Gives the next matching request once it is answered, for {@link #duplicate}. */
    public CompletableFuture<String> recordNext(Predicate<String> request) {
        return trap(request, false);
    }

    private CompletableFuture<String> trap(Predicate<String> request, boolean dropsReply) {
        Trap trap = new Trap(request, dropsReply, new CompletableFuture<>());
        traps.add(trap);
        return trap.caught();
    }

    /** Delivers a recorded HTTP request again, and returns the status of the reply that nobody else sees. */
    public int duplicate(String request) {
        try (Socket socket = new Socket(LOOPBACK, targetPort)) {
            socket.setSoTimeout(60_000);
            socket.getOutputStream().write(request.getBytes(ISO_8859_1));
            String statusLine =
                    new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1)).readLine();
            return Integer.parseInt(statusLine.split(" ", 3)[1]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Holds back each piece of a matching request. */
    public void delayRequests(Predicate<String> request, Duration delay) {
        requestDelay = new Delay(request, delay);
    }

    /** Holds back each piece of the reply to a matching request. */
    public void delayReplies(Predicate<String> request, Duration delay) {
        replyDelay = new Delay(request, delay);
    }

    /** Passes nothing either way, not even a close, until {@link #heal}; what was held back then arrives late. */
    public void goSilent() {
        goSilent(request -> true);
    }

    /** As {@link #goSilent()}, for connections whose current request matches. */
    public void goSilent(Predicate<String> request) {
        silenced = request;
    }

    /** Closes every open connection. New ones work. */
    public void cut() {
        links.forEach(Link::close);
    }

    /** Closes every connection, open or new, until {@link #heal}. */
    public void refuse() {
        refusing = true;
        cut();
    }

    /** Ends silence, refusal and delays. */
    public void heal() {
        refusing = false;
        silenced = request -> false;
        requestDelay = Delay.NONE;
        replyDelay = Delay.NONE;
    }

    @Override
    public void close() {
        closeQuietly(listener);
        refuse();
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                Link link = new Link(listener.accept());
                links.add(link);
                inBackground(link::run);
            } catch (IOException closed) {
                return;
            }
        }
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work, "tcp-proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException alreadyBroken) {
            // Either way it carries nothing more.
        }
    }

    /** One client connection and its partner to the target. */
    private final class Link {
        private final Socket client;
        private final Socket server = new Socket();
        private volatile String request = "";
        private volatile boolean answered;

        Link(Socket client) {
            this.client = client;
        }

        void run() {
            try {
                if (!refusing) {
                    server.connect(new InetSocketAddress(LOOPBACK, targetPort));
                    inBackground(() -> pump(server, client));
                    pump(client, server);
                }
            } catch (IOException targetIsDown) {
                // The client sees its connection closed.
            } finally {
                close();
            }
        }

        private void pump(Socket from, Socket to) {
            byte[] buffer = new byte[16 * 1024];
            try {
                to.setTcpNoDelay(true);
                for (int length = read(from, buffer); length >= 0; length = read(from, buffer)) {
                    if (from == client) {
                        noteRequest(new String(buffer, 0, length, ISO_8859_1));
                        requestDelay.applyTo(request);
                    } else if (replyIsDropped()) {
                        return;
                    } else {
                        replyDelay.applyTo(request);
                    }
                    waitOutSilence();
                    to.getOutputStream().write(buffer, 0, length);
                }
                waitOutSilence();
            } catch (IOException | InterruptedException over) {
                // Closing both ends, below, passes the failure on.
            } finally {
                close();
            }
        }

        /** A reset is an end like any other, so that silence hides it too. */
        private int read(Socket from, byte[] buffer) {
            try {
                return from.getInputStream().read(buffer);
            } catch (IOException reset) {
                return -1;
            }
        }

        private synchronized void noteRequest(String piece) {
            request = answered ? piece : request + piece;
            answered = false;
        }

        private synchronized boolean replyIsDropped() {
            if (answered) {
                return false;
            }
            answered = true;
            boolean dropped = false;
            for (Trap trap : List.copyOf(traps)) {
                if (!(dropped && trap.dropsReply()) && trap.request().test(request) && traps.remove(trap)) {
                    trap.caught().complete(request);
                    dropped |= trap.dropsReply();
                }
            }
            return dropped;
        }

        private void waitOutSilence() throws InterruptedException {
            while (!client.isClosed() && silenced.test(request)) {
                Thread.sleep(SILENCE_POLL.toMillis());
            }
        }

        void close() {
            closeQuietly(client);
            closeQuietly(server);
            links.remove(this);
        }
    }
}
