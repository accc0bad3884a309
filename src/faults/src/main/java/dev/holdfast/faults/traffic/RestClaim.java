package dev.holdfast.faults.traffic;

import static dev.holdfast.testkit.Rest.json;

import dev.holdfast.faults.history.Attempt;
import dev.holdfast.faults.history.Call;
import dev.holdfast.faults.history.Family;
import dev.holdfast.faults.history.Op;
import dev.holdfast.faults.history.Outcome;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.JsonValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One attempt to hold one lock over plain REST: the calls that it can make, and what it has been told. */
final class RestClaim {
    /** All REST callers share it, since an identity must never prove a hold. */
    static final String CLIENT = "rest";

    static final long TTL_MS = 1_500;

    final String lock;
    private final Actor actor;
    private final long id;
    private final boolean shared;
    private String token = "";
    private long sequencer;
    private long fence;
    private long until = Call.NO_PROMISE;
    private long cycle;

    RestClaim(Actor actor, String lock) {
        this(actor, lock, actor.newClaim());
    }

    private RestClaim(Actor actor, String lock, long id) {
        this.actor = actor;
        this.lock = lock;
        this.id = id;
        shared = actor.reads(lock);
    }

    /** Asks for all the locks or none. */
    static Step acquireAll(Actor actor, List<String> locks, long waitMs) {
        long id = actor.newClaim();
        List<RestClaim> claims =
                locks.stream().map(lock -> new RestClaim(actor, lock, id)).toList();
        String claimId = Long.toHexString(id);
        JsonValue body = json(
                "locks",
                locks,
                "claimId",
                claimId,
                "ttlMs",
                TTL_MS,
                "waitMs",
                waitMs,
                "owner",
                claimId,
                "detectDeadlock",
                true);
        return new Step(Op.ACQUIRE, claims, "acquire", body, waitMs);
    }

    /** @param terms more fields, as names and values, among them {@code ttlMs} or {@code lease} */
    Step acquire(long waitMs, @Nullable Object... terms) {
        return new Step(cycle == 0 ? Op.ACQUIRE : Op.CYCLE_WAIT, List.of(this), "acquire", join(waitMs, terms), waitMs);
    }

    /** Marks its wait as one of the two that make this cycle. */
    RestClaim inCycle(long number) {
        cycle = number;
        return this;
    }

    Step enqueue() {
        return step(Op.ENQUEUE, "sequencers", join(null, "ttlMs", TTL_MS));
    }

    private JsonValue join(@Nullable Long waitMs, @Nullable Object... terms) {
        long minHoldMs = Family.of(lock).minHoldMs();
        return out -> json(terms)
                .writeFields(out.put("lock", lock)
                        .put("claimId", Long.toHexString(id))
                        .put("waitMs", waitMs)
                        .put("mode", shared ? "shared" : null)
                        .put("minHoldMs", minHoldMs == 0 ? null : minHoldMs));
    }

    /** Asks with the place that it has. */
    Step ask(long waitMs) {
        return new Step(Op.ACQUIRE, List.of(this), "acquire", json("token", token, "waitMs", waitMs), waitMs);
    }

    Step keepAlive() {
        return step(Op.KEEP_ALIVE, "keep-alive", json("token", token));
    }

    Step renewLease(String lease) {
        return step(Op.KEEP_ALIVE, "leases/" + lease + "/keep-alive", json());
    }

    Step validate() {
        return step(
                Op.VALIDATE,
                "validate",
                json("token", token, "lock", lock, "clientId", CLIENT, "mode", shared ? "shared" : null));
    }

    Step release() {
        return step(Op.RELEASE, "release", json("token", token));
    }

    Step revoke() {
        return step(Op.RELEASE, "revoke", json("token", token));
    }

    private Step step(Op op, String path, JsonValue body) {
        return new Step(op, List.of(this), path, body, 0);
    }

    Attempt attempt(Op op) {
        return actor.attempt(op, lock, id).shared(shared).about(sequencer, fence);
    }

    /** Takes in an answer, of which this part is about its lock, and records the call. */
    void learn(Op op, Attempt attempt, Answer answer, JsonObject part) {
        if (part.has("token")) {
            token = part.string("token");
            sequencer = part.number("sequencer");
            fence = part.number("fence", 0);
            attempt.about(sequencer, fence).value(part.number("position", 0));
        }
        if (op != Op.VALIDATE
                && part.has("validForMs")
                && part.objects("uncovered").isEmpty()) {
            attempt.validFor(part.number("validForMs"));
        }
        if (op == Op.CYCLE_WAIT) {
            attempt.value(cycle);
        }
        // In a batch, a try on a lock that may be idle is put off, and this traffic does not wait for the event.
        boolean putOff = answer.ok() && op == Op.ACQUIRE && fence == 0;
        Call call = attempt.detail(answer.detail()).end(putOff ? Outcome.UNKNOWN : answer.outcome());
        until = Math.max(until, call.until());
        actor.journal().add(call);
    }

    boolean granted() {
        return fence != 0;
    }

    long sequencer() {
        return sequencer;
    }

    long fence() {
        return fence;
    }

    /** The end of the furthest promise so far. */
    long until() {
        return until;
    }
}
