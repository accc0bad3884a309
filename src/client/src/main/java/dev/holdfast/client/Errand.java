package dev.holdfast.client;

import dev.holdfast.protocol.Call;
import dev.holdfast.protocol.JsonObject;
import org.jspecify.annotations.Nullable;

/** One call that the {@link Outbox} carries. Each method runs under the guard. */
interface Errand {
    /** The call as it should be sent now, or null if it is no longer needed. */
    @Nullable
    Call call();

    /**
     * Takes the call's result, or throws a {@link ServiceUnavailableException} to have it count as a failure.
     *
     * @return whether that woke a blocked caller, who may soon be back with another call
     */
    boolean answered(int status, JsonObject result);

    /**
     * Learns that an attempt failed.
     *
     * @param hopeless whether a caller who waits for this should now be told
     * @return whether to try again
     */
    boolean failed(HoldfastException failure, boolean hopeless);
}
