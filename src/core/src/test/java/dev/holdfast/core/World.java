package dev.holdfast.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/** The rules with a clock that the test owns, and a store that knows only what {@link Changes} told it. */
final class World {
    final Map<Long, Lease> leases = new HashMap<>();
    final List<Event> events = new ArrayList<>();
    final Map<String, Changes> lastChanges = new LinkedHashMap<>();
    long now = 1_800_000_000_000_000L;
    boolean guarded;

    private final Rules rules;
    private final Map<String, Lock> remembered = new HashMap<>();
    private final Map<String, Header> storedHeaders = new HashMap<>();
    private final Map<String, Map<Long, Sequencer>> storedLines = new HashMap<>();

    World(Settings defaults, Policy... plugins) {
        rules = new Rules(new Policies(List.of(plugins)), defaults, true, new AtomicLong()::incrementAndGet);
    }

    static Claim claim(String client) {
        return claim(client, false, 0, 0);
    }

    static Claim claim(String client, boolean shared, long lease, long group) {
        return new Claim(client, null, null, null, null, shared, lease, 0, false, false, group);
    }

    void advance(long millis) {
        now = Micros.after(now, millis);
        leases.replaceAll((id, lease) -> lease.live() && lease.expiresAt() <= now
                ? new Lease(id, lease.clientId(), lease.expiresAt(), Lease.State.EXPIRED)
                : lease);
    }

    /** Makes a lease, or renews one that is live. */
    void lease(long id, String client, long ttlMs) {
        if (!leases.containsKey(id) || leases.get(id).live()) {
            leases.put(id, new Lease(id, client, Micros.after(now, ttlMs), Lease.State.LIVE));
        }
    }

    /** As when another node, or this one after a restart, takes the next call. */
    void forget() {
        remembered.clear();
    }

    Lock lock(String name) {
        return remembered.computeIfAbsent(
                name,
                key -> new Lock(
                        name,
                        storedHeaders.getOrDefault(name, Header.unused(0)),
                        storedLines.getOrDefault(name, Map.of()).values()));
    }

    Outcome run(Command command) {
        Step step = new Step(rules, now, leases);
        command.locks().forEach(name -> step.open(lock(name), guarded));
        Outcome outcome = step.run(command);
        lastChanges.clear();
        command.locks().forEach(name -> store(name, step.close(name)));
        return outcome;
    }

    private void store(String name, Changes changes) {
        lastChanges.put(name, changes);
        events.addAll(changes.events());
        Map<Long, Sequencer> line = storedLines.computeIfAbsent(name, key -> new TreeMap<>());
        if (changes.mustWrite()) {
            storedHeaders.put(name, lock(name).header());
            for (Changes.Edit edit : changes.edits()) {
                assertThat(line.get(edit.number())).isEqualTo(edit.before());
                line.compute(edit.number(), (number, before) -> edit.after());
            }
        }
        assertThat(lock(name).line().all()).containsExactlyInAnyOrderElementsOf(line.values());
        assertThat(lock(name).header()).isEqualTo(storedHeaders.getOrDefault(name, Header.unused(0)));
        assertThat(changes.validUntil()).isGreaterThan(now);
    }

    /** Runs a command that must leave one sequencer standing or waiting. */
    Place place(Command command) {
        Outcome outcome = run(command);
        return outcome instanceof Outcome.Pending pending
                ? pending.places().get(0)
                : ((Outcome.Standing) outcome).places().get(0);
    }

    Place acquire(String lock, Claim claim, long ttlMs, long waitMs) {
        return place(new Acquire(List.of(lock), claim, claim.lease() == 0 ? ttlMs : null, waitMs));
    }

    List<String> holders(String lock) {
        run(new Settle(lock));
        return lock(lock).line().holders().stream().map(Sequencer::clientId).toList();
    }
}
