package dev.holdfast.faults.history;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

/** A call that has begun, and collects what its caller learns. */
public final class Attempt {
    private final String actor;
    private final Op op;
    private final String lock;
    private final long claim;
    private final long start;
    private boolean shared;
    private boolean cached;
    private long sequencer;
    private long fence;
    private long until = Call.NO_PROMISE;
    private long value;
    private String detail = "";

    public Attempt(String actor, Op op, String lock, long claim, long start) {
        this.actor = actor;
        this.op = op;
        this.lock = lock;
        this.claim = claim;
        this.start = start;
    }

    public Attempt shared(boolean isShared) {
        shared = isShared;
        return this;
    }

    public Attempt cached(boolean isCached) {
        cached = isCached;
        return this;
    }

    public Attempt about(long itsSequencer, long itsFence) {
        sequencer = itsSequencer;
        fence = itsFence;
        return this;
    }

    /** Counts from when the call was sent, as a client must. */
    public Attempt validFor(long milliseconds) {
        until = start + MILLISECONDS.toNanos(milliseconds);
        return this;
    }

    public Attempt value(long number) {
        value = number;
        return this;
    }

    public Attempt detail(String text) {
        detail = text.isEmpty() ? "" : text.replaceAll("eyJ[\\w.-]+", "<token>").replaceAll("\\s+", " ");
        return this;
    }

    public Call end(Outcome outcome) {
        return end(outcome, System.nanoTime());
    }

    public Call end(Outcome outcome, long end) {
        return new Call(
                actor, op, lock, claim, shared, cached, start, end, outcome, sequencer, fence, until, value, detail);
    }
}
