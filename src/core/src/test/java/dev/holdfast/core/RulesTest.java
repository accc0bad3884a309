package dev.holdfast.core;

import static dev.holdfast.core.World.claim;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.core.Outcome.Refusal;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Races and boundaries that need a clock to the millisecond. */
class RulesTest {
    private final World world = new World(Settings.of(Policies.FIFO));

    @Test
    void g6AHoldEndsExactlyAtItsExpiry() {
        Ticket ticket = world.acquire("x", claim("a"), 1_000, 0).ticket();
        world.advance(999);
        assertThat(world.run(new Validate(ticket, false))).isInstanceOf(Outcome.Standing.class);
        world.advance(1);
        assertThat(refusal(new Validate(ticket, false))).isEqualTo(Refusal.EXPIRED);
        assertThat(refusal(new KeepAlive(ticket, null))).isEqualTo(Refusal.ENDED);
    }

    @Test
    void g5ManyDeadWaitersCostOneWaitAndOneLease() {
        world.acquire("x", claim("holder"), 1_000, 0);
        for (int i = 0; i < 50; i++) {
            world.acquire("x", claim("dead"), 1_000, 3_000);
        }
        world.acquire("x", claim("alive"), 60_000, 60_000);
        for (int second = 0; second < 4; second++) {
            world.advance(1_000);
            world.run(new Settle("x"));
        }
        assertThat(world.holders("x")).containsExactly("alive");
    }

    @Test
    void aFailedTryLeavesNothingToWrite() {
        world.acquire("x", claim("a"), 1_000, 0);
        assertThat(world.run(new Acquire(List.of("x"), claim("b"), null, 0))).isInstanceOf(Outcome.Busy.class);
        assertThat(world.lastChanges.get("x").mustWrite()).isFalse();
        assertThat(world.events).isEmpty();
    }

    @Test
    void g3ARepeatedReleaseWaitsForTheStandby() {
        Ticket ticket = world.acquire("x", claim("a"), 1_000, 0).ticket();
        world.run(new Release(ticket));
        assertThat(refusal(new Release(ticket))).isEqualTo(Refusal.ENDED);
        assertThat(world.lastChanges.get("x").vouches()).isTrue();
    }

    @Test
    void g8TheCodeBeforeTheCurrentOneStillRenews() {
        Ticket first = world.acquire("x", claim("a"), 1_000, 0).ticket();
        Ticket second = world.place(new KeepAlive(first, null)).ticket();
        assertThat(world.place(new KeepAlive(first, null)).ticket().code()).isEqualTo(second.code());
        world.run(new KeepAlive(second, null));
        assertThat(refusal(new KeepAlive(first, null))).isEqualTo(Refusal.SUPERSEDED);
    }

    @Test
    void g2FencesRiseWhenTheClockStepsBack() {
        Ticket first = world.acquire("x", claim("a"), 1_000, 0).ticket();
        world.run(new Release(first));
        world.run(new Delete("x", "a", false));
        world.advance(-60_000);
        assertThat(world.acquire("x", claim("a"), 1_000, 0).ticket().fence()).isEqualTo(first.fence() + 1);
    }

    @Test
    void aTryOutwaitsAnIdleCachedHolderButNotOneInUse() {
        world.lease(1, "cache", 60_000);
        Claim cached = new Claim("cache", null, null, null, null, false, 1, 0, true, false, 0);
        Ticket idle = world.acquire("x", cached, 0, 0).ticket();
        Await firstTry = await(new Acquire(List.of("x"), claim("b"), null, 0));
        world.advance(999);
        world.run(new Release(idle));
        assertThat(world.run(firstTry)).isInstanceOf(Outcome.Standing.class);

        Ticket busy = world.acquire("y", cached, 0, 0).ticket();
        Await secondTry = await(new Acquire(List.of("y"), claim("b"), null, 0));
        world.run(new MarkInUse(busy, null));
        assertThat(world.run(secondTry)).isInstanceOf(Outcome.Busy.class);
    }

    @Test
    void g8ARetryOfSeveralStartsAfreshIfTheWaitHasRunOutOnOnlyOne() {
        world.lease(1, "cache", 60_000);
        Claim cached = new Claim("cache", null, null, null, null, false, 1, 0, true, false, 0);
        Ticket idle = world.acquire("y", cached, 0, 0).ticket();
        Ticket busy = world.acquire("x", claim("a"), 60_000, 0).ticket();
        Acquire both = bothOnOneClaim(100);
        await(both);
        // The wait for y goes on, since its holder may be idle.
        world.advance(100);

        Await retry = await(both);

        world.run(new Release(idle));
        world.run(new Release(busy));
        assertThat(world.run(retry)).isInstanceOf(Outcome.Standing.class);
        assertThat(world.holders("x")).containsExactly("b");
        assertThat(world.holders("y")).containsExactly("b");
    }

    @Test
    void g8ARetryOfSeveralAfterOneWasReleasedLeavesTheOtherHeld() {
        Acquire both = bothOnOneClaim(0);
        world.run(
                new Release(((Outcome.Standing) world.run(both)).places().get(0).ticket()));

        assertThat(refusal(both)).isEqualTo(Refusal.ENDED);

        assertThat(world.holders("x")).isEmpty();
        assertThat(world.holders("y")).containsExactly("b");
    }

    private static Acquire bothOnOneClaim(long waitMs) {
        Claim claim = new Claim("b", null, "once", null, null, false, 0, 0, false, false, 7);
        return new Acquire(List.of("x", "y"), claim, null, waitMs);
    }

    @Test
    void anEvictedHolderBlocksTheLineForWhatItsLeaseHadPromisedAndNoLonger() {
        world.lease(1, "a", 3_000);
        world.acquire("x", claim("a", false, 1, 0), 0, 0);
        world.acquire("x", claim("b"), 60_000, 60_000);
        world.run(new Evict("x", null, false, "admin"));
        world.advance(2_999);
        world.lease(1, "a", 3_000);
        assertThat(world.holders("x")).containsExactly("a");
        world.advance(1);
        assertThat(world.holders("x")).containsExactly("b");
    }

    @Test
    void aRecallsCapIsLiftedWhenTheWaiterLeaves() {
        world.run(new Configure("x", new Settings(Policies.FIFO, 1, 0, null, 500L), "a", false));
        Ticket holder = world.acquire("x", claim("a"), 1_000, 0).ticket();
        Ticket waiter = world.place(new Enqueue("x", claim("b"), null)).ticket();
        world.advance(400);
        assertThat(world.place(new KeepAlive(holder, null)).expiresAt()).isEqualTo(holder.expiresAt());
        world.run(new Revoke(waiter));
        assertThat(world.place(new KeepAlive(holder, null)).expiresAt()).isEqualTo(Micros.after(world.now, 1_000));
    }

    @Test
    void aGuardedLockIsNotGrantedButStaysDue() {
        Ticket holder = world.acquire("x", claim("a"), 60_000, 0).ticket();
        world.acquire("x", claim("b"), 60_000, 60_000);
        world.guarded = true;
        world.run(new Release(holder));
        assertThat(world.holders("x")).isEmpty();
        assertThat(world.lock("x").dueAt).isLessThan(Micros.after(world.now, 100));
        world.guarded = false;
        assertThat(world.holders("x")).containsExactly("b");
    }

    @Test
    void aGroupHoldsNoneOfItsLocksUntilItCanHaveAll() {
        Ticket holder = world.acquire("y", claim("a"), 60_000, 0).ticket();
        Await group = await(new Acquire(List.of("x", "y"), claim("b", false, 0, 7), null, 60_000));
        assertThat(world.holders("x")).isEmpty();
        world.run(new Release(holder));
        assertThat(world.events).extracting(Event::kind).endsWith(Event.Kind.STIRRED);
        world.run(group);
        assertThat(world.holders("x")).containsExactly("b");
        assertThat(world.holders("y")).containsExactly("b");
    }

    private Await await(Command command) {
        return ((Outcome.Pending) world.run(command)).await();
    }

    private Refusal refusal(Command command) {
        return ((Outcome.Refused) world.run(command)).refusal();
    }
}
