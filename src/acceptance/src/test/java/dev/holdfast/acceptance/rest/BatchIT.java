package dev.holdfast.acceptance.rest;

import static dev.holdfast.testkit.Rest.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.protocol.JsonObject;
import dev.holdfast.testkit.Reply;
import java.util.List;
import org.junit.jupiter.api.Test;

class BatchIT extends RestTest {
    @Test
    void callsRunInOrder() {
        Reply hold = alice.hold(lock);
        Reply place = alice.enqueue(lock);
        List<JsonObject> results = results(
                json("call", "keep-alive", "token", hold.token()),
                json("call", "validate", "token", hold.token(), "lock", lock, "clientId", "alice"),
                json("call", "in-use", "token", hold.token()),
                json("call", "release", "token", hold.token()),
                json("call", "acquire", "token", place.token()),
                json("call", "revoke", "token", place.token()),
                json("call", "acquire", "lock", lock),
                json("call", "sequencers", "lock", lock));
        assertThat(results)
                .extracting(result -> result.number("status"))
                .containsExactly(200L, 200L, 200L, 200L, 200L, 200L, 200L, 201L);
        assertThat(alice.holderOf(lock).fence()).isEqualTo(results.get(6).number("fence"));
    }

    @Test
    void eachCallStandsOnItsOwnMerits() {
        Reply bobs = bob.hold(uniqueName());
        List<JsonObject> results = results(
                json("call", "acquire", "lock", lock),
                json("call", "acquire", "lock", lock),
                json("call", "acquire", "lock", lock + "\0"),
                json("call", "acquire", "lock", lock, "ttl", 5),
                json("call", "evict", "lock", lock),
                json("lock", lock),
                json("call", "release", "token", "forged"),
                json("call", "release", "token", bobs.token()),
                json("call", "acquire", "lock", lock, "lease", "0"),
                json("call", "acquire", "lock", lock + "/last"));
        assertThat(results)
                .extracting(result -> result.number("status") + " " + result.optionalString("code"))
                .containsExactly(
                        "200 null",
                        "409 busy",
                        "400 invalid",
                        "400 invalid",
                        "400 invalid",
                        "400 invalid",
                        "400 bad-token",
                        "403 wrong-client",
                        "410 ended",
                        "200 null");
    }

    @Test
    void aWaitWithoutALeaseIsCollectedByItsClaimId() {
        Reply hold = bob.hold(lock);
        JsonObject waiting = results(json("call", "acquire", "lock", lock, "claimId", "c", "waitMs", 60_000))
                .get(0);
        assertThat(waiting.number("status")).isEqualTo(202);
        bob.finish(hold);
        assertThat(alice.hold(lock, "claimId", "c").number("sequencer")).isEqualTo(waiting.number("sequencer"));
    }

    @Test
    void anEmptyBatchHasNoResults() {
        assertThat(results()).isEmpty();
    }

    private List<JsonObject> results(Object... calls) {
        return alice.batch(calls).expect(200).objects("results");
    }
}
