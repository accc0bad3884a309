package dev.holdfast.core;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a command has to say to its caller. */
public sealed interface Outcome {
    Outcome DONE = new Done();
    Outcome ENDED = new Refused(Refusal.ENDED, "The sequencer has ended: it was released, revoked, or expired");
    Outcome EVICTED = new Refused(Refusal.ENDED, "The sequencer was evicted: stop work, and release it");
    Outcome NO_SUCH_LOCK = new Refused(Refusal.NO_SUCH_LOCK, "There is no lock of that name");

    /** It worked, and there is no more to say. */
    record Done() implements Outcome {}

    /** These sequencers, as they now stand. */
    record Standing(List<Place> places) implements Outcome {}

    /** The sequencers wait. {@code await} asks again, and has a final answer by its deadline. */
    record Pending(List<Place> places, Await await) implements Outcome {}

    /**
     * The lock was not granted.
     *
     * @param reason {@code held}, {@code reserved} or {@code delayed}
     * @param kept the caller's sequencer, if it is still in line
     */
    record Busy(
            String lock,
            String reason,
            List<Place> holders,
            @Nullable Place kept) implements Outcome {}

    /**
     * A lock and its line.
     *
     * @param delayedUntil 0 if no delay is running
     */
    record Described(
            String name,
            Settings settings,
            List<Place> holders,
            List<Place> queue,
            long nextNumber,
            long delayedUntil,
            boolean created)
            implements Outcome {}

    /** Nothing was changed, for this reason. */
    record Refused(Refusal refusal, String detail) implements Outcome {}

    /** The kinds of refusal, named as the API's error codes. */
    enum Refusal {
        CLAIM_MISMATCH,
        ENDED,
        EXPIRED,
        FORBIDDEN,
        INVALID,
        IN_USE,
        NOT_HELD,
        NO_SUCH_LOCK,
        OVERLOADED,
        SUPERSEDED,
        WRONG_CLIENT,
        WRONG_MODE
    }
}
