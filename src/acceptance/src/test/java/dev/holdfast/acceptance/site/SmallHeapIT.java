package dev.holdfast.acceptance.site;

import static dev.holdfast.testkit.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.acceptance.rest.Caller;
import dev.holdfast.testkit.EventStream;
import dev.holdfast.testkit.Node;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Server;
import dev.holdfast.testkit.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** More callers want to wait than a node's heap can hold. */
@Isolated
@Tag("long")
class SmallHeapIT {
    private static final String LOCK = "popular";
    private static final long LONG_MS = 300_000;

    private final List<CompletableFuture<Reply>> waits = new ArrayList<>();

    @Test
    void theRestAreRefusedAndTheNodeGoesOn() {
        try (Site site = Site.start()) {
            Node node = site.node(Server.underTest())
                    .jvmOptions("-Xms160m", "-Xmx160m")
                    .start();
            Caller alice = new Caller("alice", node.rest("alice"));
            Caller bob = new Caller("bob", node.rest("bob"));
            Reply hold = alice.hold(LOCK, "ttlMs", LONG_MS);
            String lease = bob.newLease(LONG_MS);

            Reply refusal = waitUntilRefused(bob, lease);

            assertThat(refusal.expect(429, "overloaded").string("detail")).contains("heap");
            assertThat(waits.size() - answered().size()).isGreaterThan(1_000);
            try (EventStream watch = alice.rest().events("watch", "name", LOCK)) {
                assertThat(watch.next(event -> true).objects("holders")).hasSize(1);
            }
            bob.rest().delete("leases/" + lease).expect(204);
            assertThat(waits)
                    .allSatisfy(wait -> assertThat(wait.join().status()).isIn(410, 429));
            alice.finish(hold);
            bob.finish(bob.holdWhenFree(LOCK));
        }
    }

    private Reply waitUntilRefused(Caller caller, String lease) {
        while (answered().isEmpty()) {
            assertThat(waits.size()).as("calls that were let in").isLessThan(3_000);
            for (int i = 0; i < 100; i++) {
                waits.add(caller.rest().postAsync("acquire", "lock", LOCK, "lease", lease, "waitMs", LONG_MS));
            }
            eventually().until(() -> inLine(caller) + answered().size() == waits.size());
        }
        return answered().get(0);
    }

    private static long inLine(Caller caller) {
        return caller.rest().get("locks").objects("locks").get(0).number("queueLength");
    }

    private List<Reply> answered() {
        return waits.stream()
                .filter(CompletableFuture::isDone)
                .map(CompletableFuture::join)
                .toList();
    }
}
