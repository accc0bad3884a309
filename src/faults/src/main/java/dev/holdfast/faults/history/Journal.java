package dev.holdfast.faults.history;

/** Where callers put their calls. */
public interface Journal {
    void add(Call call);

    /** Announces a call, so that it is on record even if its process is killed before the answer. */
    default void begin(Attempt attempt) {}
}
