package dev.holdfast.acceptance.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.LineEntry;
import dev.holdfast.protocol.LockInfo;
import dev.holdfast.testkit.EventStream;
import dev.holdfast.testkit.Reply;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class WatchIT extends RestTest {
    @Test
    void anObserverFollowsAnElectionFromBeforeTheLockExists() {
        try (EventStream watch = watch()) {
            assertThat(watch.next(event -> true).string("state")).isEqualTo("unlocked");
            alice.look(lock).expect(404, "no-such-lock");

            Reply leader = alice.hold(lock, "note", "10.0.0.1:7000\n\ndata: {}");
            assertThat(awaitHolders(watch, "10.0.0.1:7000\n\ndata: {}").toString())
                    .doesNotContain("eyJ");

            CompletableFuture<Reply> candidate = bob.startWaiting(lock, "note", "10.0.0.2:7000");
            alice.finish(leader);
            awaitHolders(watch, "10.0.0.2:7000");

            bob.finish(candidate.join());
            assertThat(awaitHolders(watch).string("state")).isEqualTo("unlocked");
        }
    }

    @Test
    void anObserverSeesALeaderExpireWithNoOtherTraffic() {
        alice.hold(lock, "ttlMs", ROOMY_MS, "note", "leader");
        try (EventStream watch = watch()) {
            awaitHolders(watch, "leader");
            awaitHolders(watch);
        }
    }

    @Test
    void anObserverSeesALeadersLeaseDeleted() {
        String lease = alice.newLease(LONG_MS);
        alice.hold(lock, "lease", lease, "note", "leader");
        try (EventStream watch = watch()) {
            awaitHolders(watch, "leader");
            alice.rest().delete("leases/" + lease).expect(204);
            awaitHolders(watch);
        }
    }

    private EventStream watch() {
        return as("observer", "holdfast-read").events("watch", "name", lock);
    }

    private static JsonObject awaitHolders(EventStream watch, String... notes) {
        return watch.next(event -> LockInfo.read(event.data()).holders().stream()
                .map(LineEntry::note)
                .toList()
                .equals(List.of(notes)));
    }
}
