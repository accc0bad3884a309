package dev.holdfast.acceptance.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.testkit.Reply;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

@ResourceLock("signing key")
class KeyRotationIT extends RestTest {
    @Test
    void newTokensUseTheNewKeyAndNoLiveTokenIsLost() {
        Reply hold = alice.hold(lock);
        Reply place = bob.enqueue(lock);
        admin.rest().post("rotate-key").expect(200);
        String kid = admin.rest().post("rotate-key").expect(200).string("kid");

        assertThat(kidOf(hold)).isNotEqualTo(kid);
        alice.validate(hold.token(), lock).expect(200);
        assertThat(kidOf(alice.keepAlive(hold.token()).expect(200))).isEqualTo(kid);
        alice.finish(hold);
        assertThat(kidOf(bob.lockWith(place.token()).expect(200))).isEqualTo(kid);
    }

    private static String kidOf(Reply reply) {
        return jwtPart(reply.token(), 0).string("kid");
    }
}
