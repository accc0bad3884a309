package dev.holdfast.acceptance.rest;

import static dev.holdfast.testkit.Rest.json;
import static dev.holdfast.testkit.Rest.query;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.protocol.JsonValue;
import dev.holdfast.testkit.Reply;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bad input gets a problem that names the cause, and changes nothing. In the tables, @ is the lock's name. */
class BadInputIT extends RestTest {
    private static final int MEBIBYTE = 1 << 20;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            acquire    | ``                                                | lock
            acquire    | {"lock": @                                        | JSON
            acquire    | {lock: @}                                         | JSON
            acquire    | {"lock": @} {}                                    | JSON
            acquire    | [@]                                               | object
            acquire    | null                                              | object
            acquire    | {}                                                | lock
            acquire    | {"lock": 7}                                       | lock
            acquire    | {"lock": @, "lock": "b"}                          | twice
            acquire    | {"lock": @, "ttl": 5000}                          | "ttl"
            acquire    | {"lock": @, "ttlms": 5000}                        | "ttlms"
            acquire    | {"lock": @, "ttlMs": "5000"}                      | ttlMs string
            acquire    | {"lock": @, "ttlMs": 1e99999999999}               | ttlMs whole
            acquire    | {"lock": @, "ttlMs": 9007199254740993.0}          | ttlMs whole
            acquire    | {"lock": @, "ttlMs": 5000.5}                      | ttlMs
            acquire    | {"lock": @, "ttlMs": 999}                         | ttlMs
            acquire    | {"lock": @, "ttlMs": 86400001}                    | ttlMs
            acquire    | {"lock": @, "ttlMs": 18446744073709556616}        | ttlMs
            acquire    | {"lock": @, "waitMs": -1}                         | waitMs
            acquire    | {"lock": @, "waitMs": 300001}                     | waitMs
            acquire    | {"lock": @, "note": "\\u0000"}                    | note
            acquire    | {"lock": @, "owner": ["a"]}                       | owner
            acquire    | {"lock": @, "claimId": ""}                        | claimId
            acquire    | {"lock": @, "token": "t"}                         | lock
            acquire    | {"lock": @, "ttlMs": 5000, "lease": "1"}          | ttlMs lease
            acquire    | {"lock": @, "cached": true}                       | cached lease
            acquire    | {"lock": @, "mode": "read"}                       | mode shared
            acquire    | {"lock": @, "minHoldMs": -1}                      | minHoldMs
            acquire    | {"lock": @, "minHoldMs": 9223372036854775807}     | minHoldMs
            acquire    | {"lock": @, "detectDeadlock": true}               | detectDeadlock owner
            acquire    | {"lock": @, "locks": [@]}                         | lock locks
            acquire    | {"locks": [@, "b", @]}                            | locks twice
            acquire    | {"locks": [@, null]}                              | locks
            acquire    | {"locks": []}                                     | locks
            sequencers | {"lock": @, "waitMs": 5}                          | waitMs
            sequencers | {"locks": [@]}                                    | locks
            keep-alive | {}                                                | token
            keep-alive | {"token": "t", "ttlMs": 999}                      | ttlMs
            release    | {"token": "t", "force": true}                     | force
            revoke     | {"token": 7}                                      | token
            validate   | {"token": "t", "lock": @}                         | clientId
            evict      | {"lock": @, "now": "yes"}                         | now
            evict      | {"lock": @, "sequence": 1}                        | "sequence"
            leases     | {"ttlMs": 999}                                    | ttlMs
            leases     | {"ttl": 5000}                                     | "ttl"
            batch      | {}                                                | calls
            batch      | {"calls": {}}                                     | calls
            batch      | {"calls": [], "atomic": true}                     | atomic
            """)
    void aBadBody(String call, String body, String causes) {
        isInvalid(admin.rest().send("POST", call, body.replace("@", '"' + lock + '"')), causes.split(" "));
    }

    @ParameterizedTest
    @ValueSource(strings = {"30000.0", "3e4", "0.3E+5"})
    void aWholeNumberMayHaveAPointOrAnExponent(String number) {
        Reply settings = alice.rest().send("PUT", query("lock", "name", lock), "{\"maxHoldMs\": " + number + "}");
        assertThat(settings.status()).as("%s", settings).isEqualTo(201);
        assertThat(alice.look(lock).number("maxHoldMs")).isEqualTo(30_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"ttlMs\": NaN}", "{/* soon */}", "{\"ttlMs\": +5}", "{\"lock\": [}"})
    void aParseErrorSaysNothingOfTheParser(String body) {
        assertThat(alice.rest()
                        .send("POST", "acquire", body)
                        .expect(400, "invalid")
                        .string("detail"))
                .startsWith("Malformed JSON")
                .doesNotContain("Feature", "Source");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"policy": "fastest"}   | fastest fifo slim
            {"policy": 1}           | policy
            {"permits": 0}          | permits
            {"permits": 10001}      | permits
            {"lockDelayMs": -1}     | lockDelayMs
            {"maxHoldMs": 0}        | maxHoldMs
            {"recallGraceMs": -1}   | recallGraceMs
            {"permit": 2}           | "permit"
            """)
    void badSettings(String body, String causes) {
        isInvalid(alice.rest().send("PUT", query("lock", "name", lock), body), causes.split(" "));
    }

    @ParameterizedTest
    @CsvSource({
        "lock, name",
        "watch, name",
        "lock?name=a&name=b, name",
        "locks?limit=0, limit",
        "locks?limit=1001, limit",
        "locks?limit=many, limit",
        "locks?state=busy, state",
        "locks?prefx=a, prefx",
        "locks?prefix=%00, prefix",
        "locks?after=%00, after",
        "history?before=yesterday, before"
    })
    void aBadQuery(String path, String cause) {
        isInvalid(alice.rest().get(path), cause);
    }

    @ParameterizedTest
    @CsvSource({"claimId, 256", "owner, 256", "note, 4096"})
    void aLabelMayReachItsLimitButNotPassIt(String field, int bytes) {
        String longest = "é".repeat(bytes / 2);
        isInvalid(alice.acquire(lock, field, longest + "x"), field, Integer.toString(bytes));
        alice.hold(lock, field, longest);
    }

    @Test
    void theLongestTtlAndWaitWork() {
        alice.finish(alice.hold(lock, "ttlMs", 86_400_000, "waitMs", 300_000));
    }

    @Test
    void aBatchMayHaveAThousandCallsAndNoMore() {
        JsonValue call = json("call", "acquire", "lock", lock, "claimId", "c");
        isInvalid(alice.batch(Collections.nCopies(1_001, call).toArray()), "calls", "1000");
        assertThat(alice.batch(Collections.nCopies(1_000, call).toArray()).objects("results"))
                .hasSize(1_000);
    }

    @Test
    void aMinimumHoldAboveTheLocksMaximumNamesBoth() {
        alice.create(lock, "maxHoldMs", 5_000);
        assertThat(alice.acquire(lock, "minHoldMs", 5_001)
                        .expect(400, "invalid")
                        .string("detail"))
                .contains("minHoldMs", "maxHoldMs");
        alice.hold(lock, "minHoldMs", 5_000);
    }

    @Test
    void bytesThatAreNotUtf8AndBottomlessNestingAreRefused() {
        byte[] latin1 = ("{\"lock\": \"" + lock + "é\"}").getBytes(ISO_8859_1);
        isInvalid(alice.rest().send(alice.rest().request("acquire").POST(BodyPublishers.ofByteArray(latin1))), "UTF-8");
        isInvalid(alice.rest().send("POST", "acquire", "{\"lock\": " + "[".repeat(100_000)), "nested");
    }

    @ParameterizedTest
    @ValueSource(strings = {"application/x-www-form-urlencoded", "text/plain; charset=ISO-8859-1"})
    void theContentTypeThatCurlSendsByDefaultOrAnyOtherIsFine(String type) {
        alice.rest()
                .send(alice.rest()
                        .request("acquire")
                        .header("Content-Type", type)
                        .header("Accept", "text/html")
                        .POST(BodyPublishers.ofString("{\r\n\"lock\": \"" + lock + "\"}\r\n")))
                .expect(200);
    }

    @Test
    void aFormThatArrivesAfterItsHeadersIsReadWhole() throws Exception {
        String body = "{\"lock\": \"" + lock + "\"}";
        try (Socket socket = post("application/x-www-form-urlencoded", "Content-Length: " + body.length())) {
            Thread.sleep(300); // The slowness of the sender is what is being tested.
            assertThat(statusAfterSending(socket, body)).isEqualTo(200);
        }
    }

    @ParameterizedTest
    @CsvSource({"Content-Type, nonsense", "Content-Type, text/plain; charset=nonsense", "Accept, ;;q=x", "Cookie, =;$"})
    void aMalformedHeaderIsIgnoredOrRefusedAsAProblem(String header, String value) {
        Reply reply = alice.rest()
                .send(alice.rest()
                        .request("acquire")
                        .header(header, value)
                        .POST(BodyPublishers.ofString("{\"lock\": \"" + lock + "\"}")));
        if (reply.status() != 200) {
            isInvalid(reply, "header");
        }
    }

    @Test
    void aBodyMayHaveOneMebibyte() {
        String body = "{\"lock\": \"" + lock + "\"}";
        alice.rest()
                .send("POST", "acquire", body + " ".repeat(MEBIBYTE - body.length()))
                .expect(200);
    }

    @Test
    void aBodyDeclaredTooLargeIsRefusedBeforeItArrives() throws IOException {
        assertThat(statusOfUnfinishedPost("Content-Length: " + (MEBIBYTE + 1), "{"))
                .isEqualTo(413);
    }

    @Test
    void aChunkedBodyIsRefusedOncePastTheLimit() throws IOException {
        String chunk = "10000\r\n" + " ".repeat(0x10000) + "\r\n";
        assertThat(statusOfUnfinishedPost("Transfer-Encoding: chunked", chunk.repeat(17)))
                .isEqualTo(413);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Content-Length: 10", "Transfer-Encoding: chunked"})
    void aStrangersBodyIsNotWaitedForEvenOnAnOpenPath(String framing) throws IOException {
        try (Socket socket = send("POST /v1/ready", "Content-Type: application/x-www-form-urlencoded", framing)) {
            assertThat(statusAfterSending(socket, "a\r\n{")).isEqualTo(401);
        }
    }

    @Test
    void anUnknownPathOrMethodIsAProblemToo() {
        alice.rest().get("nothing").expect(404, "not-found");
        alice.rest().post("leases/1/nothing").expect(404, "not-found");
        alice.rest().get("acquire").expect(405, "method-not-allowed");
        alice.rest().post("locks").expect(405, "method-not-allowed");
    }

    @Test
    void badCallsDoNotFailThoseThatShareTheirCommit() {
        String stale = alice.hold(lock).token();
        alice.release(stale).expect(200);
        List<CompletableFuture<Reply>> calls = IntStream.range(0, 90)
                .mapToObj(i -> switch (i % 3) {
                    case 0 -> alice.rest().postAsync("acquire", "lock", lock + i);
                    case 1 -> alice.rest().postAsync("acquire", "lock", lock + i, "note", "\0");
                    default -> alice.rest().postAsync("keep-alive", "token", stale);
                })
                .toList();
        for (int i = 0; i < calls.size(); i++) {
            calls.get(i).join().expect(List.of(200, 400, 410).get(i % 3));
        }
    }

    /** The body never ends, so a service that buffered it would never answer. */
    private static int statusOfUnfinishedPost(String framing, String beginning) throws IOException {
        try (Socket socket = post("application/json", framing)) {
            return statusAfterSending(socket, beginning);
        }
    }

    private static Socket post(String type, String framing) throws IOException {
        return send("POST /v1/acquire", "Content-Type: " + type, "Authorization: Bearer " + bearer("alice"), framing);
    }

    /** Sends the headers alone. */
    private static Socket send(String target, String... headers) throws IOException {
        Socket socket = new Socket(url().getHost(), url().getPort());
        socket.setSoTimeout(20_000);
        String head = target + " HTTP/1.1\r\nHost: localhost\r\n" + String.join("\r\n", headers) + "\r\n\r\n";
        socket.getOutputStream().write(head.getBytes(UTF_8));
        return socket;
    }

    private static int statusAfterSending(Socket socket, String body) throws IOException {
        socket.getOutputStream().write(body.getBytes(UTF_8));
        String statusLine = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
        return Integer.parseInt(statusLine.split(" ", 3)[1]);
    }

    private void isInvalid(Reply reply, String... causes) {
        assertThat(reply.expect(400, "invalid").string("detail"))
                .contains(causes)
                .doesNotContain("Exception", "java.", "com.fasterxml");
        alice.look(lock).expect(404, "no-such-lock");
    }
}
