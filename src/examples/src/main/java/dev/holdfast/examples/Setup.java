package dev.holdfast.examples;

import dev.holdfast.client.LockClient;
import dev.holdfast.protocol.Mode;
import dev.holdfast.protocol.SequencerInfo;
import dev.holdfast.protocol.Terms;
import java.time.Duration;

/** What the examples share. */
final class Setup {
    private Setup() {}

    static LockClient client() {
        return LockClient.builder()
                .url(setting("HOLDFAST_URL"))
                .auth(() -> setting("HOLDFAST_AUTH"))
                .build();
    }

    static String setting(String name) {
        String value = System.getenv(name);
        if (value == null) {
            throw new IllegalStateException("Set " + name + " first");
        }
        return value;
    }

    /** Takes a lock for three seconds and never renews it. To the service, that is a process that has been paused. */
    static SequencerInfo acquireAndFreeze(LockClient client, String lock) {
        Terms terms = new Terms(3_000L, null, null, "the paused writer", null, Mode.EXCLUSIVE, 0);
        return client.api().acquire(lock, terms, Duration.ofMinutes(1)).value().sequencer();
    }
}
