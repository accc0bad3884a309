package dev.holdfast.acceptance.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.testkit.Reply;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** What an exclusive lock guards. It fails the test if two callers are inside, or if a fence does not rise. */
final class Resource {
    private final AtomicInteger inside = new AtomicInteger();
    private final AtomicInteger uses = new AtomicInteger();
    private final AtomicLong lastFence = new AtomicLong();

    /** Stays inside for the length of a call to the service, so that an overlap has time to show. */
    void use(Caller caller, Reply hold) {
        use(hold, () -> caller.validate(hold.token(), hold.string("lock")).expect(200));
    }

    void use(Reply hold, Runnable work) {
        assertThat(inside.incrementAndGet()).as("callers inside").isOne();
        assertThat(hold.fence()).isGreaterThan(lastFence.getAndSet(hold.fence()));
        work.run();
        uses.incrementAndGet();
        inside.decrementAndGet();
    }

    int uses() {
        return uses.get();
    }
}
