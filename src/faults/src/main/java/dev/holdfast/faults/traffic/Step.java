package dev.holdfast.faults.traffic;

import dev.holdfast.faults.history.Attempt;
import dev.holdfast.faults.history.Op;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.JsonValue;
import java.util.List;

/**
 * A POST that is ready to be sent, alone or in a batch, once or again.
 *
 * @param claims one for each lock that it names
 */
record Step(Op op, List<RestClaim> claims, String path, JsonValue body, long waitMs) {

    JsonValue inBatch() {
        return out -> body.writeFields(out.put("call", path));
    }

    List<Attempt> begin() {
        return claims.stream().map(claim -> claim.attempt(op)).toList();
    }

    void end(List<Attempt> attempts, Answer answer) {
        for (int i = 0; i < claims.size(); i++) {
            RestClaim claim = claims.get(i);
            claim.learn(op, attempts.get(i), answer, partAbout(claim, answer));
        }
    }

    private JsonObject partAbout(RestClaim claim, Answer answer) {
        if (claims.size() == 1 || !answer.ok()) {
            return answer.body();
        }
        return answer.body().objects("grants").stream()
                .filter(grant -> grant.string("lock").equals(claim.lock))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("All or none, but " + claim.lock + " was not granted"));
    }
}
