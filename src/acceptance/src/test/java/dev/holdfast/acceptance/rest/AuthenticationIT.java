package dev.holdfast.acceptance.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.MACSigner;
import dev.holdfast.launcher.LocalIssuer;
import dev.holdfast.protocol.JsonValue;
import dev.holdfast.testkit.EventStream;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Rest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AuthenticationIT extends RestTest {
    private final Rest anonymous = new Rest(url(), null);
    private final LocalIssuer issuer = service().issuer();

    @Test
    void readinessNeedsNoToken() {
        anonymous.get("ready").expect(200);
    }

    @Test
    void everyOtherCallNeedsOne() {
        for (String call : List.of(
                "POST acquire",
                "POST sequencers",
                "POST keep-alive",
                "POST release",
                "POST revoke",
                "POST in-use",
                "POST validate",
                "POST evict",
                "POST batch",
                "POST leases",
                "POST leases/1/keep-alive",
                "POST rotate-key",
                "DELETE leases/1",
                "GET leases/1/events",
                "PUT lock?name=a",
                "GET lock?name=a",
                "DELETE lock?name=a",
                "GET locks",
                "GET locks;/ready",
                "GET locks?x=/v1/ready",
                "GET watch?name=a",
                "GET history",
                "GET metrics")) {
            String[] methodAndPath = call.split(" ", 2);
            Reply refusal = anonymous.send(methodAndPath[0], methodAndPath[1], "");
            assertThat(refusal.status()).as(call).isEqualTo(401);
            assertThat(refusal.expect(401, "unauthenticated").header("WWW-Authenticate"))
                    .startsWith("Bearer");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"iss", "sub", "exp"})
    void aBearerWithoutThisClaimIsRefused(String claim) {
        isRefused(issuer.sign(claimsWith(claim, null)));
    }

    @Test
    void aBearerNeedsNoJtiOrUpn() {
        anonymous
                .withBearer(issuer.sign(claimsWith("sub", "dora")))
                .post("acquire", "lock", lock)
                .expect(200);
        assertThat(alice.holderOf(lock).clientId()).isEqualTo("dora");
    }

    @Test
    void aBearerWithUnusableClaimsIsRefused() {
        long now = Instant.now().getEpochSecond();
        isRefused(issuer.sign(claimsWith("iss", "somebody-else")));
        isRefused(issuer.sign(claimsWith("exp", now - 600)));
        isRefused(issuer.sign(claimsWith("nbf", now + 600)));
        isRefused(issuer.sign(claimsWith("sub", "")));
        isRefused(issuer.sign(claimsWith("sub", "nul\0")));
    }

    @Test
    void aBearerThatTheIssuerDidNotSignIsRefused(@TempDir Path otherKeys) throws IOException, JOSEException {
        JsonValue claims = claimsWith("sub", "alice");
        isRefused("garbage");
        isRefused(new LocalIssuer(otherKeys).sign(claims));
        Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
        isRefused(base64.encodeToString("{\"alg\":\"none\"}".getBytes(UTF_8)) + "."
                + base64.encodeToString(claims.toJson()) + ".");

        JWSObject publicKeyAsSecret = new JWSObject(new JWSHeader(JWSAlgorithm.HS256), new Payload(claims.toJson()));
        publicKeyAsSecret.sign(new MACSigner(Files.readAllBytes(issuer.publicKeyFile())));
        isRefused(publicKeyAsSecret.serialize());
    }

    @Test
    void aLockTokenIsNoBearer() {
        isRefused(alice.hold(uniqueName()).token());
    }

    @Test
    void theSchemeMayBeInAnyCase() {
        anonymous
                .send(anonymous.request("locks?limit=1").header("Authorization", "bearer " + bearer("alice")))
                .expect(200);
    }

    @Test
    void aBearerStopsWorkingWhenItExpiresAndSoDoItsStreams() {
        String lease = alice.newLease(LONG_MS);
        String bearer = bearer("alice", Duration.ofMillis(ROOMY_MS));
        Caller shortLived = new Caller("alice", anonymous.withBearer(bearer));
        try (EventStream events = shortLived.listen(lease);
                EventStream watch = shortLived.rest().events("watch", "name", lock)) {
            events.awaitEnd();
            watch.awaitEnd();
        }
        awaitPast(Instant.ofEpochSecond(jwtPart(bearer, 1).number("exp")));
        isRefused(bearer);
    }

    @Test
    void noTokenReachesTheLog() throws IOException {
        String bearer = bearer("alice");
        String token = alice.hold(lock).token();
        anonymous.withBearer(bearer + "x").get("locks").expect(401);
        anonymous.withBearer(bearer).post("release", "token", token + "x").expect(400);
        String log = new String(Files.readAllBytes(service().log()), UTF_8);
        assertThat(log).isNotEmpty();
        assertThat(List.of(bearer, token, service().database().password())).noneMatch(log::contains);
    }

    private static JsonValue claimsWith(String name, Object value) {
        Map<String, Object> claims = new HashMap<>(Map.of(
                "iss",
                LocalIssuer.NAME,
                "sub",
                "alice",
                "exp",
                Instant.now().plusSeconds(600).getEpochSecond(),
                "groups",
                List.of("holdfast-lock")));
        claims.put("iat", Instant.now().getEpochSecond());
        claims.put(name, value);
        return out -> claims.forEach(out::put);
    }

    private void isRefused(String bearer) {
        Reply refusal = anonymous.withBearer(bearer).post("acquire", "lock", lock);
        assertThat(refusal.expect(401, "unauthenticated").text()).doesNotContain(bearer);
        alice.look(lock).expect(404, "no-such-lock");
    }
}
