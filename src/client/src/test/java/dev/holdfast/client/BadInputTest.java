package dev.holdfast.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.Terms;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Supplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class BadInputTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    /** Bound but not listening: a port that refuses connections, and that nobody else can take meanwhile. */
    private final Socket closedPort = new Socket();

    private LockClient client;

    @BeforeEach
    void bind() throws IOException {
        closedPort.bind(new InetSocketAddress(LOOPBACK, 0));
        client = at(closedPort.getLocalPort()).build();
    }

    @AfterEach
    void unbind() throws IOException {
        client.close();
        closedPort.close();
    }

    private static LockClientBuilder at(int port) {
        return LockClient.builder().url("http://127.0.0.1:" + port).auth(() -> "token");
    }

    private static void assertRejected(String cause, ThrowingCallable call) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " , ",
                "localhost:8080",
                "ftp://host",
                "http://",
                "http://a b",
                "http://host:99999",
                "http://h/?x=1"
            })
    void aMalformedUrl(String url) {
        assertRejected("URL", () -> LockClient.builder().url(url));
    }

    @Test
    void aPasswordInAUrlIsNotRepeated() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> LockClient.builder().url("http://me:secret@host"))
                .withMessageNotContaining("secret");
    }

    @ParameterizedTest
    @CsvSource({
        "' HTTPS://host/ ', https://host",
        "http://host:1/locks/v1/, http://host:1/locks",
        "http://[::1]:8080, http://[::1]:8080",
        "http://lock_service, http://lock_service"
    })
    void aUrlAsTypedIsCleaned(String typed, String clean) {
        assertThat(Servers.normalize(typed)).isEqualTo(clean);
    }

    @Test
    void aBadNameIsRefusedBeforeAnythingIsSent() {
        assertRejected("empty", () -> client.acquire(""));
        assertRejected("513 bytes", () -> client.tryAcquire("x".repeat(513), Duration.ZERO));
        assertRejected("U+000A", () -> client.lock("a\n"));
        assertRejected("surrogate", () -> client.acquireAsync("\uD800"));
        assertRejected("U+0000", () -> client.api().inspect("\0"));
        assertRejected("twice", () -> client.acquireAll(List.of("a", "a")));
        assertRejected("1 to 100", () -> client.acquireAll(List.of()));
    }

    @Test
    void aBadDurationOrOptionIsNamed() {
        assertRejected("lease time", () -> LockClient.builder().leaseTime(Duration.ofMillis(999)));
        assertRejected("lease time", () -> LockClient.builder().leaseTime(ChronoUnit.FOREVER.getDuration()));
        assertRejected("cache size", () -> LockClient.builder().cacheSize(0));
        assertRejected("negative", () -> client.tryAcquire("a", Duration.ofSeconds(-1)));
        assertRejected("wait", () -> client.api().acquire("a", Terms.DEFAULT, Duration.ofMinutes(6)));
        assertRejected("minimum hold", () -> LockOptions.DEFAULT.minHold(Duration.ofDays(400)));
        assertRejected("note", () -> LockOptions.DEFAULT.note("x".repeat(4097)));
        assertRejected("owner", () -> client.acquire("a", LockOptions.DEFAULT.detectDeadlock()));
        assertThatIllegalStateException()
                .isThrownBy(LockClient.builder()::build)
                .withMessageContaining("url");
    }

    @Test
    void unusableKeysAreRefusedWhereTheyAreGiven(@TempDir Path directory) throws Exception {
        Path junk = Files.writeString(directory.resolve("junk.pem"), "not a certificate");
        assertRejected("junk.pem", () -> LockClient.builder().trustCertificates(junk));
        assertRejected("no such file", () -> LockClient.builder().trustCertificates(directory.resolve("none")));
        var elliptic = KeyPairGenerator.getInstance("EC").generateKeyPair().getPublic();
        assertRejected("RSA", () -> LockClient.builder().encryptTo(elliptic));
    }

    @ParameterizedTest
    @ValueSource(strings = {" ", "secret\r\nX-Injected: 1", "sécret"})
    void aBearerThatCannotBeAHeaderIsNotSentOrRepeated(String token) {
        try (LockClient bad = at(closedPort.getLocalPort()).auth(() -> token).build()) {
            assertThatThrownBy(() -> bad.acquire("a"))
                    .isInstanceOfSatisfying(
                            HoldfastException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.UNAUTHENTICATED))
                    .hasMessageNotContaining("cret");
        }
    }

    @Test
    @Timeout(20)
    void anErrorFromTheBearersSourceFailsTheCallInsteadOfHangingIt() {
        Supplier<String> broken = () -> {
            throw new NoClassDefFoundError("Vault");
        };
        try (LockClient bad = at(closedPort.getLocalPort()).auth(broken).build()) {
            assertThatThrownBy(() -> bad.acquire("a"))
                    .isInstanceOfSatisfying(
                            HoldfastException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.UNAUTHENTICATED))
                    .hasMessageContaining("Vault");
        }
    }

    @Test
    void aPortWithNothingOnItIsNamed() {
        List<ThrowingCallable> calls = List.of(
                () -> client.tryAcquire("a", ChronoUnit.FOREVER.getDuration()),
                () -> client.api().acquire("a", Terms.DEFAULT, Duration.ofMinutes(5)),
                () -> client.watch("a", state -> {}));
        for (ThrowingCallable call : calls) {
            assertThatThrownBy(call)
                    .isInstanceOf(ServiceUnavailableException.class)
                    .hasMessageContainingAll(":" + closedPort.getLocalPort(), "refused");
        }
    }

    @Test
    void aServerThatNeverAnswersIsGivenUp() throws IOException {
        try (ServerSocket mute = new ServerSocket(0, 50, LOOPBACK);
                LockClient waiting = at(mute.getLocalPort())
                        .requestTimeout(Duration.ofMillis(100))
                        .retryFor(Duration.ZERO)
                        .build()) {
            assertThatThrownBy(() -> waiting.acquire("a"))
                    .isInstanceOf(ServiceUnavailableException.class)
                    .hasMessageContaining("no answer in time");
        }
    }

    @ParameterizedTest
    @CsvSource({"200, <html>", "200, {}", "404, <html>", "302, moved", "502, {}"})
    void anotherProductIsNotTakenForHoldfast(int status, String body) throws IOException {
        HttpServer stranger = HttpServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
        stranger.createContext("/", exchange -> {
            exchange.sendResponseHeaders(status, body.length());
            exchange.getResponseBody().write(body.getBytes(UTF_8));
            exchange.close();
        });
        stranger.start();
        try (LockClient misled =
                at(stranger.getAddress().getPort()).retryFor(Duration.ZERO).build()) {
            List<ThrowingCallable> calls = List.of(
                    () -> misled.acquire("a"),
                    () -> misled.api().acquire("a", Terms.DEFAULT, Duration.ofMinutes(5)),
                    () -> misled.api().release("token"));
            for (ThrowingCallable call : calls) {
                assertThatThrownBy(call)
                        .isInstanceOf(ServiceUnavailableException.class)
                        .hasMessageContaining("Holdfast");
            }
        } finally {
            stranger.stop(0);
        }
    }
}
