package dev.holdfast.client;

import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.LineEntry;
import dev.holdfast.protocol.SequencerInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of asking for a lock through {@link RestApi}. Being busy is an ordinary outcome.
 *
 * @param granted whether the caller now holds the lock, or all of them
 * @param sequencers the grants; when busy, the caller's renewed place in line if it asked with a token, or else none
 * @param reason when busy: {@code held}, {@code reserved} or {@code delayed}
 * @param holders when busy, who holds the lock
 */
public record Attempt(
        boolean granted,
        List<SequencerInfo> sequencers,
        @Nullable String reason,
        List<LineEntry> holders) {

    static Attempt read(JsonObject json) {
        return new Attempt(
                Response.requiredFlag(json, "granted"),
                json.has("token") ? List.of(SequencerInfo.read(json)) : json.objects("grants", SequencerInfo::read),
                json.optionalString("reason"),
                json.objects("holders", LineEntry::read));
    }

    /**
     * The first, and usually only, sequencer.
     *
     * @throws IllegalStateException if there is none
     */
    public SequencerInfo sequencer() {
        if (sequencers.isEmpty()) {
            throw new IllegalStateException("The lock was busy, and the attempt left no place in line");
        }
        return sequencers.get(0);
    }
}
