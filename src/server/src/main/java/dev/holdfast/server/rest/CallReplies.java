package dev.holdfast.server.rest;

import dev.holdfast.core.Outcome;
import dev.holdfast.core.Place;
import dev.holdfast.protocol.Call;
import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.JsonValue;
import dev.holdfast.server.service.Answer;
import dev.holdfast.server.store.Timestamps;
import java.util.List;

/** Turns the answer to a call on a sequencer into its reply, the same alone and in a batch. */
final class CallReplies {
    private static final Reply RELEASED = Reply.ok(out -> out.put("released", true));
    private static final Reply REVOKED = Reply.ok(out -> out.put("revoked", true));
    private static final Reply IN_USE = Reply.ok(out -> out.put("inUse", true));

    private final ApiRequest request;
    private final int holdersShown;

    /** A batch names fewer holders in each refusal, or a small request could ask for a vast reply. */
    CallReplies(ApiRequest request, boolean inBatch) {
        this.holdersShown = inBatch ? 2 : Integer.MAX_VALUE;
        this.request = request;
    }

    Reply of(Call call, Answer answer) {
        Outcome outcome = answer.outcome();
        if (outcome instanceof Outcome.Standing standing) {
            return call instanceof Call.Validate
                    ? valid(standing.places().get(0))
                    : new Reply(call instanceof Call.Enqueue ? 201 : 200, places(call, standing.places(), answer));
        } else if (outcome instanceof Outcome.Done) {
            return call instanceof Call.Release ? RELEASED : call instanceof Call.Revoke ? REVOKED : IN_USE;
        } else if (outcome instanceof Outcome.Pending pending) {
            return new Reply(202, places(call, pending.places(), answer));
        } else if (!answer.cycle().isEmpty()) {
            return Reply.problem(
                    409,
                    ErrorCode.DEADLOCK,
                    "This wait closed a cycle of owners who wait for each other; release a lock, then try again",
                    out -> out.put("granted", false).put("cycle", answer.cycle()));
        } else if (outcome instanceof Outcome.Busy busy) {
            return busy(busy, answer);
        }
        Outcome.Refused refused = (Outcome.Refused) outcome;
        return call instanceof Call.Validate ? notValid(codeOf(refused), refused.detail()) : refusal(refused);
    }

    static Reply refusal(Outcome outcome) {
        Outcome.Refused refused = (Outcome.Refused) outcome;
        return Reply.problem(codeOf(refused), refused.detail());
    }

    static Reply failure(RuntimeException failure) {
        return failure instanceof Commands.NotValidException invalid
                ? notValid(invalid.code, String.valueOf(invalid.getMessage()))
                : Reply.problem(failure);
    }

    private static ErrorCode codeOf(Outcome.Refused refused) {
        return ErrorCode.valueOf(refused.refusal().name());
    }

    private static Reply valid(Place place) {
        return Reply.ok(out -> out.put("valid", true)
                .put("fence", place.ticket().fence())
                .put("expiresAt", Timestamps.instant(place.expiresAt())));
    }

    private static Reply notValid(ErrorCode code, String detail) {
        return Reply.problem(409, code, detail, out -> out.put("valid", false));
    }

    private JsonValue places(Call call, List<Place> places, Answer answer) {
        if (call instanceof Call.Acquire acquire && acquire.several()) {
            boolean granted = places.get(0).sequencer().held();
            List<JsonValue> grants =
                    places.stream().map(place -> sequencer(place, answer)).toList();
            return out -> out.put("granted", granted)
                    .put("state", granted ? null : "waiting")
                    .put("grants", grants);
        }
        return sequencer(places.get(0), answer);
    }

    private JsonValue sequencer(Place place, Answer answer) {
        long validForMs = answer.reading().validForMs(request.startNanos(), place.promisedExpiry());
        return Bodies.sequencer(place, request.engine().tokens(), validForMs);
    }

    private Reply busy(Outcome.Busy busy, Answer answer) {
        Place kept = busy.kept();
        JsonValue own =
                kept == null ? out -> out.put("granted", false).put("lock", busy.lock()) : sequencer(kept, answer);
        String detail = switch (busy.reason()) {
            case "held" -> "The lock is held";
            case "delayed" -> "The lock is kept free by a delay, or by a transaction that relies on its last grant";
            default -> "The lock is reserved for someone ahead in line";
        };
        return Reply.problem(409, ErrorCode.BUSY, detail, out -> {
            own.writeFields(out);
            out.put("reason", busy.reason())
                    .put(
                            "holders",
                            Bodies.entries(
                                    busy.holders().stream().limit(holdersShown).toList()));
        });
    }
}
