package dev.holdfast.acceptance.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.crypto.MACSigner;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Rest;
import java.text.ParseException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

class ValidateIT extends RestTest {
    private final Rest guard = as("file-server", "holdfast-read");

    @Test
    void anyTokenOfTheCurrentHoldIsValidWithTheStoredExpiry() {
        Reply hold = alice.hold(lock);
        Reply renewed = alice.keepAlive(alice.keepAlive(hold.token()).token(), "ttlMs", LONG_MS);
        Reply verdict = validate(hold.token(), lock, "alice").expect(200);
        assertThat(verdict.flag("valid")).isTrue();
        assertThat(verdict.fence()).isEqualTo(hold.fence());
        assertThat(verdict.time("expiresAt")).isEqualTo(renewed.time("expiresAt"));
    }

    @Test
    void theFirstFailingCheckIsNamed() {
        Reply hold = alice.hold(lock, "ttlMs", SHORT_MS);
        awaitPast(Instant.ofEpochSecond(jwtPart(hold.token(), 1).number("exp")));
        refused(validate("x" + hold.token(), "other", "bob"), "bad-token");
        refused(validate(hold.token(), "other", "bob"), "wrong-client");
        refused(validate(hold.token(), "other", "alice"), "wrong-lock");
        refused(validate(hold.token(), lock, "alice"), "expired");
    }

    @Test
    void aTokenFromBeforeTheGrantProvesNothing() {
        Reply place = alice.enqueue(lock);
        refused(validate(place.token(), lock, "alice"), "not-held");
        alice.lockWith(place.token()).expect(200);
        refused(validate(place.token(), lock, "alice"), "not-held");
    }

    @Test
    void aTokenThatTheServiceDidNotSignChangesNothing() throws ParseException, JOSEException {
        Reply hold = alice.hold(lock);
        String[] parts = hold.token().split("\\.", 3);
        String otherClaims = base64(jwtPart(hold.token(), 1).toString().replace("alice", "bob"));
        String unsigned = base64(jwtPart(hold.token(), 0).toString().replace("HS256", "none"));
        JWSObject genuine = JWSObject.parse(hold.token());
        JWSObject otherKey = new JWSObject(genuine.getHeader(), genuine.getPayload());
        otherKey.sign(new MACSigner(new byte[32]));

        for (String forged : List.of(
                "",
                "not a token",
                "..",
                "a.b.c",
                parts[0] + "." + parts[1],
                parts[0] + "." + parts[1] + ".",
                parts[0] + "." + otherClaims + "." + parts[2],
                unsigned + "." + parts[1] + ".",
                base64("{\"alg\":\"HS256\",\"kid\":\"999999\"}") + "." + parts[1] + "." + parts[2],
                otherKey.serialize(),
                bearer("alice"))) {
            refused(validate(forged, lock, "alice"), "bad-token");
            alice.keepAlive(forged).expect(400, "bad-token");
            alice.lockWith(forged).expect(400, "bad-token");
            alice.release(forged).expect(400, "bad-token");
            alice.revoke(forged).expect(400, "bad-token");
        }
        assertThat(alice.holderOf(lock).expiresAt()).isEqualTo(hold.time("expiresAt"));
    }

    private Reply validate(String token, String name, String client) {
        return guard.post("validate", "token", token, "lock", name, "clientId", client);
    }

    private static void refused(Reply reply, String code) {
        assertThat(reply.expect(409, code).flag("valid")).isFalse();
    }

    private static String base64(String text) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(text.getBytes(UTF_8));
    }
}
