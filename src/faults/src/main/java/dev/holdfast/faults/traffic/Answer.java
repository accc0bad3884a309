package dev.holdfast.faults.traffic;

import dev.holdfast.faults.history.Outcome;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.ProblemException;
import dev.holdfast.testkit.Reply;

/** What came of a REST call, or of one call in a batch. */
record Answer(Outcome outcome, JsonObject body, String detail) {
    private static final JsonObject NOTHING = JsonObject.parse("{}");

    static Answer unknown(String why) {
        return new Answer(Outcome.UNKNOWN, NOTHING, why);
    }

    static Answer of(Reply reply) {
        try {
            return of(reply.status(), reply.text().isEmpty() && reply.status() < 300 ? NOTHING : reply.json());
        } catch (ProblemException notJson) {
            return isWithoutApplication(reply)
                    ? unknown("no application")
                    : new Answer(Outcome.UNEXPECTED, NOTHING, reply.toString());
        }
    }

    /** A server answers for itself while the WAR is not deployed. Payara does so with 403, or with an empty 400 or 500. */
    private static boolean isWithoutApplication(Reply reply) {
        return switch (reply.status()) {
            case 403, 404, 503 -> true;
            case 400, 500 -> reply.text().isBlank();
            default -> false;
        };
    }

    static Answer of(long status, JsonObject body) {
        if (status < 300) {
            return new Answer(Outcome.OK, body, "");
        }
        String code = String.valueOf(body.optionalString("code")).intern();
        Outcome outcome = switch (code) {
            case "busy", "in-use", "no-such-lock" -> Outcome.BUSY;
            case "deadlock" -> Outcome.DEADLOCK;
            case "ended", "expired", "not-held" -> Outcome.ENDED;
            case "overloaded", "unavailable" -> Outcome.UNKNOWN;
            default -> Outcome.UNEXPECTED;
        };
        return new Answer(outcome, body, outcome == Outcome.UNEXPECTED ? body.toString() : code);
    }

    boolean ok() {
        return outcome == Outcome.OK;
    }
}
