package dev.holdfast.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import org.junit.jupiter.api.Test;

class HttpConnectionTest {
    @Test
    void readsSizedChunkedAndClosingRepliesInTurn() throws IOException {
        HttpServer echo = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        echo.createContext("/v1/", exchange -> {
            byte[] body = exchange.getRequestBody().readAllBytes();
            String path = exchange.getRequestURI().getPath();
            if (path.endsWith("closing")) {
                exchange.getResponseHeaders().add("Connection", "close");
            }
            boolean known = "Bearer jwt".equals(exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.sendResponseHeaders(known ? 200 : 401, path.endsWith("chunked") ? 0 : body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        echo.start();
        String text = "é".repeat(10_000);
        String url = "http://127.0.0.1:" + echo.getAddress().getPort() + "/";
        try (HttpConnection http =
                Endpoint.holdfast(url, "Bearer jwt\r\n", null).connect()) {
            for (String path : List.of("sized", "chunked", "closing", "sized")) {
                var reply = http.post(path, out -> out.put("text", text)).expect(200);
                assertThat(reply.json().string("text")).isEqualTo(text);
            }
        } finally {
            echo.stop(0);
        }
    }
}
