package dev.holdfast.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Random calls and clock steps, checked against what the callers themselves were told. */
class RulesPropertiesTest {
    private static final List<String> LOCKS = List.of("a", "b");

    enum Kind {
        ACQUIRE,
        ACQUIRE_BOTH,
        ENQUEUE,
        LOCK,
        KEEP_ALIVE,
        RENEW_LEASE,
        RELEASE,
        REVOKE,
        IN_USE,
        EVICT,
        VALIDATE,
        TICK,
        FORGET
    }

    record Move(Kind kind, int pick, int quarters, boolean shared, boolean leased) {}

    /** Picks the newest in line, asking or not, as no sensible policy would. */
    private static final Policy CONTRARY = new Policy() {
        @Override
        public String name() {
            return "contrary";
        }

        @Override
        public Optional<Candidate> next(Turn turn) {
            return Optional.of(turn.line().get(turn.line().size() - 1));
        }
    };

    @Provide
    Arbitrary<List<Move>> moves() {
        return Combinators.combine(
                        Arbitraries.oneOf(
                                Arbitraries.of(Kind.class), Arbitraries.of(Kind.ACQUIRE, Kind.RELEASE, Kind.TICK)),
                        Arbitraries.integers().between(0, 11),
                        Arbitraries.integers().between(0, 6),
                        Arbitraries.of(false, false, true),
                        Arbitraries.of(false, true))
                .as(Move::new)
                .list()
                .ofMinSize(20)
                .ofMaxSize(120);
    }

    @Provide
    Arbitrary<Settings> settings() {
        Arbitrary<Long> limit = Arbitraries.of(500L, 20_000L).injectNull(0.6);
        return Combinators.combine(
                        Arbitraries.of(Policies.FIFO, Policies.FIFO, Policies.SLIM, "contrary"),
                        Arbitraries.of(1, 1, 2),
                        Arbitraries.of(0L, 0L, 700L),
                        limit,
                        limit)
                .as(Settings::new);
    }

    @Provide
    Arbitrary<Long> leaseLengths() {
        return Arbitraries.of(1_000L, 15_000L, 3_600_000L);
    }

    @Property(tries = 1_000, seed = "20270104")
    void exclusionOrderFencesAndLivenessHold(
            @ForAll("moves") List<Move> moves,
            @ForAll("settings") Settings settings,
            @ForAll("leaseLengths") long ttlMs) {
        Callers callers = new Callers(settings, ttlMs);
        moves.forEach(callers::make);
        callers.vanish();
    }

    /** What the callers know. They hear every reply and event, and rely on a hold for as long as it was promised. */
    private static final class Callers {
        private final World world;
        private final Settings settings;
        private final long ttlMs;
        private final List<Ticket> tickets = new ArrayList<>();
        private final List<Await> groups = new ArrayList<>();
        private final Map<Long, Place> reliedOn = new HashMap<>();
        private final Map<String, Long> lastFence = new HashMap<>();
        private final Set<Long> ended = new HashSet<>();
        private long lease = 1;

        Callers(Settings settings, long ttlMs) {
            this.world = new World(settings, CONTRARY);
            this.settings = settings;
            this.ttlMs = ttlMs;
            world.lease(lease, "client", ttlMs);
        }

        void make(Move move) {
            long millis = move.quarters * ttlMs / 4;
            String lock = LOCKS.get(move.pick % 3 / 2);
            Ticket ticket = tickets.isEmpty() ? null : tickets.get(tickets.size() - 1 - move.pick % tickets.size());
            switch (move.kind) {
                case ACQUIRE -> run(new Acquire(List.of(lock), claim(move, 0), ttlMs, millis));
                case ACQUIRE_BOTH ->
                    run(new Acquire(move.pick % 2 == 0 ? LOCKS : List.of("b", "a"), claim(move, 7), ttlMs, millis));
                case ENQUEUE -> run(new Enqueue(lock, claim(move, 0), ttlMs));
                case RENEW_LEASE -> renewLease();
                case EVICT -> run(new Evict(lock, null, false, "admin"));
                case TICK -> passTime(millis / 2);
                case FORGET -> world.forget();
                default -> {
                    if (ticket != null) {
                        use(move.kind, ticket, millis);
                    }
                }
            }
        }

        private void use(Kind kind, Ticket ticket, long millis) {
            switch (kind) {
                case LOCK -> run(new LockWith(ticket, millis));
                case KEEP_ALIVE -> run(new KeepAlive(ticket, null));
                case IN_USE -> run(new MarkInUse(ticket, null));
                case VALIDATE -> run(new Validate(ticket, true));
                default -> {
                    reliedOn.remove(ticket.id());
                    run(kind == Kind.RELEASE ? new Release(ticket) : new Revoke(ticket));
                }
            }
        }

        private Claim claim(Move move, long group) {
            boolean cached = move.leased && move.pick > 7;
            return new Claim(
                    "client", null, null, null, null, move.shared, move.leased ? lease : 0, 0, cached, false, group);
        }

        /** A renewal extends each hold on the lease, up to the cap that the store would list for it. */
        private void renewLease() {
            lease += world.leases.get(lease).live() ? 0 : 1;
            world.lease(lease, "client", ttlMs);
            reliedOn.replaceAll((id, place) -> {
                Sequencer stored = world.lock(place.lock()).line().find(place.ticket());
                if (stored == null || stored.claim().lease() != lease) {
                    return place;
                }
                long until = Math.min(
                        stored.life().expiresAt(), world.leases.get(lease).expiresAt());
                return new Place(place.lock(), stored, Math.max(until, place.expiresAt()), 0, null);
            });
        }

        /** Time passes with no calls, but for those that the timer makes when a lock says that it is due. */
        private void passTime(long millis) {
            long end = Micros.after(world.now, millis);
            for (long due = nextDue(); due <= end; due = nextDue()) {
                world.advance((due - world.now) / 1000);
                for (String lock : LOCKS) {
                    if (world.lock(lock).dueAt <= world.now) {
                        run(new Settle(lock));
                    }
                }
            }
            world.advance((end - world.now) / 1000);
            for (String lock : LOCKS) {
                run(new Settle(lock));
                assertThat(world.lastChanges.get(lock).grants())
                        .as("G5: no grant was waiting for somebody's call")
                        .isEmpty();
            }
        }

        private long nextDue() {
            return Math.min(world.lock("a").dueAt, world.lock("b").dueAt);
        }

        void vanish() {
            long longestWait = Math.max(1_000, ttlMs * 6 / 4);
            passTime(longestWait + ttlMs);
            for (String lock : LOCKS) {
                assertThat(world.lock(lock).line().all())
                        .as("G5: the dead cost one wait and one lease")
                        .isEmpty();
            }
        }

        private void run(Command command) {
            Outcome outcome = world.run(command);
            world.lastChanges.forEach(this::check);
            if (outcome instanceof Outcome.Standing standing && !(command instanceof Evict)) {
                standing.places().forEach(this::hear);
            } else if (outcome instanceof Outcome.Pending pending) {
                pending.places().forEach(this::hear);
                if (pending.places().size() > 1 && !groups.contains(pending.await())) {
                    groups.add(pending.await());
                }
            }
            List<Event> events = List.copyOf(world.events);
            world.events.clear();
            events.stream().filter(event -> event.kind() == Event.Kind.GRANTED).forEach(event -> hear(event.place()));
            events.forEach(this::stirGroup);
        }

        private void stirGroup(Event event) {
            long id = event.place().sequencer().id();
            for (Await group : List.copyOf(groups)) {
                if (group.sequencers().stream().anyMatch(member -> member.id() == id)) {
                    groups.remove(group);
                    run(group);
                }
            }
        }

        private void check(String lock, Changes changes) {
            changes.ended().forEach(end -> ended.add(end.sequencer().id()));
            for (Sequencer granted : changes.grants()) {
                assertThat(granted.grant().fence()).as("G2").isGreaterThan(lastFence.getOrDefault(lock, 0L));
                lastFence.put(lock, granted.grant().fence());
                if (settings.policy().equals(Policies.FIFO)) {
                    assertThat(world.lock(lock).line().queue())
                            .as("G4: nobody is left ahead of a grant")
                            .allMatch(waiter -> waiter.number() > granted.number());
                }
            }
            Lock state = world.lock(lock);
            if (!state.line().queue().isEmpty() && !settings.policy().equals("contrary")) {
                Sequencer head = state.line().queue().get(0);
                assertThat(head.asking()
                                && head.claim().group() == 0
                                && state.line().holders().isEmpty()
                                && state.delayedUntil <= world.now)
                        .as("G5: the head asks for a free lock in vain")
                        .isFalse();
            }
        }

        private void hear(Place place) {
            assertThat(ended).as("G6").doesNotContain(place.sequencer().id());
            tickets.add(place.ticket());
            if (!place.sequencer().held()) {
                return;
            }
            Place before = reliedOn.put(place.sequencer().id(), place);
            if (before != null) {
                assertThat(place.expiresAt()).as("an expiry never falls").isGreaterThanOrEqualTo(before.expiresAt());
            }
            List<Place> holds = reliedOn.values().stream()
                    .filter(hold -> hold.lock().equals(place.lock()) && hold.expiresAt() > world.now)
                    .toList();
            long exclusive =
                    holds.stream().filter(hold -> !hold.sequencer().shared()).count();
            assertThat(exclusive).as("G1: permits").isLessThanOrEqualTo(settings.permits());
            assertThat(exclusive).as("G1: modes").isIn(0L, (long) holds.size());
        }
    }
}
