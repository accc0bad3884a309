package dev.holdfast.testkit;

import static dev.holdfast.testkit.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A fault that the proxy failed to inject would let other tests pass for no reason. */
class TcpProxyTest {
    private final AtomicInteger served = new AtomicInteger();
    private HttpServer server;
    private TcpProxy proxy;
    private Rest rest;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.getRequestBody().readAllBytes();
                served.incrementAndGet();
                exchange.sendResponseHeaders(204, -1);
            }
        });
        server.start();
        proxy = new TcpProxy(server.getAddress().getPort());
        rest = new Rest(proxy.url(), null);
    }

    @AfterEach
    void stop() {
        proxy.close();
        server.stop(0);
    }

    @Test
    void aDroppedReplyHitsOneMatchingRequestAfterItWasServed() {
        CompletableFuture<String> dropped = proxy.dropNextReply(request -> request.contains("unlucky"));
        rest.post("call", "who", "other").expect(204);
        assertThatThrownBy(() -> rest.post("call", "who", "unlucky")).isInstanceOf(UncheckedIOException.class);
        assertThat(served).hasValue(2);
        assertThat(dropped.join()).startsWith("POST /v1/call").doesNotContain("other");
        rest.post("call", "who", "unlucky").expect(204);
    }

    @Test
    void aRecordedRequestCanBeDeliveredAgain() {
        CompletableFuture<String> recorded = proxy.recordNext(request -> true);
        rest.post("call").expect(204);
        assertThat(proxy.duplicate(recorded.join())).isEqualTo(204);
        assertThat(served).hasValue(2);
    }

    @Test
    void silenceHoldsARequestBackUntilItIsHealed() {
        proxy.goSilent(request -> request.contains("/quiet"));
        CompletableFuture<Reply> quiet = rest.postAsync("quiet");
        rest.post("other").expect(204);
        eventually().during(Duration.ofMillis(300)).until(() -> served.get() == 1 && !quiet.isDone());
        proxy.heal();
        quiet.join().expect(204);
    }

    @Test
    void aDelayedReplyComesLate() {
        proxy.delayReplies(request -> true, Duration.ofMillis(300));
        long start = System.nanoTime();
        rest.post("call").expect(204);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(300));
    }

    @Test
    void aRefusedRequestNeverArrives() {
        proxy.refuse();
        assertThatThrownBy(() -> rest.post("call")).isInstanceOf(UncheckedIOException.class);
        assertThat(served).hasValue(0);
        proxy.heal();
        rest.post("call").expect(204);
    }
}
