package dev.holdfast.core;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds deadlocks in a snapshot of lines, in time linear in their length.
 *
 * <p>It plays out the best case: everyone who has not promised to do nothing else while waiting finishes, and so does
 * each such owner once its wait can be met. Only owners that are left can be in a deadlock, so a spare permit or a
 * compatible mode never raises a false alarm.
 */
public final class Deadlocks {
    /** One live sequencer. {@code mayYield} is for a holder that will go by itself: idle in a cache, or evicted. */
    public record Entry(
            long id,
            long number,
            long joinedAt,
            String clientId,
            @Nullable String owner,
            boolean shared,
            boolean held,
            boolean asking,
            boolean detectDeadlock,
            boolean mayYield) {}

    /** One lock, with its sequencers by rising number. */
    public record Snapshot(String lock, String policy, int permits, List<Entry> entries) {}

    /** This owner waits for this lock, behind the owner of the next link. */
    public record Link(String clientId, @Nullable String owner, String lock) {}

    /** A cycle, starting at its youngest waiter. */
    public record Deadlock(Entry victim, List<Link> cycle) {}

    private record Owner(String clientId, @Nullable String name) {}

    private record Stake(Play play, Entry entry) {}

    /** An owner that does nothing while it waits. */
    private static final class Party {
        final Map<Long, Stake> unmetWaits = new LinkedHashMap<>();
        final List<Stake> stakes = new ArrayList<>();

        @Nullable
        Party visitedFrom;

        boolean stuck() {
            return !unmetWaits.isEmpty();
        }
    }

    /** One lock, as the best case plays out. */
    private static final class Play {
        final Snapshot lock;
        final Deque<Entry> queue = new ArrayDeque<>();
        final Map<Long, Party> stuckHolders = new LinkedHashMap<>();
        int stuckShared;

        Play(Snapshot lock) {
            this.lock = lock;
        }

        boolean fits(Entry entry) {
            return Granting.fits(entry.shared(), stuckShared, stuckHolders.size() - stuckShared, lock.permits());
        }

        boolean isFifo() {
            return lock.policy().equals(Policies.FIFO);
        }

        /** Whether those who ask are served in order. Nothing is assumed of a plug-in. */
        boolean isOrdered() {
            return isFifo() || lock.policy().equals(Policies.SLIM);
        }
    }

    private final Map<Owner, Party> parties = new HashMap<>();
    private final Deque<Play> toAdvance = new ArrayDeque<>();

    private Deadlocks() {}

    public static List<Deadlock> find(List<Snapshot> locks) {
        Deadlocks search = new Deadlocks();
        search.setUp(locks);
        while (!search.toAdvance.isEmpty()) {
            search.advance(search.toAdvance.remove());
        }
        return search.cycles();
    }

    private void setUp(List<Snapshot> locks) {
        for (Snapshot lock : locks) {
            Play play = new Play(lock);
            toAdvance.add(play);
            for (Entry entry : lock.entries()) {
                if (entry.asking() && entry.detectDeadlock()) {
                    parties.computeIfAbsent(new Owner(entry.clientId(), entry.owner()), owner -> new Party())
                            .unmetWaits
                            .put(entry.id(), new Stake(play, entry));
                }
            }
        }
        for (Play play : toAdvance) {
            for (Entry entry : play.lock.entries()) {
                Party party = partyOf(entry);
                if (party != null) {
                    party.stakes.add(new Stake(play, entry));
                }
                if (entry.held() && party != null && !entry.mayYield()) {
                    play.stuckHolders.put(entry.id(), party);
                    play.stuckShared += entry.shared() ? 1 : 0;
                } else if (entry.asking() || (!entry.held() && play.isFifo())) {
                    play.queue.add(entry);
                }
            }
        }
    }

    private @Nullable Party partyOf(Entry entry) {
        return parties.get(new Owner(entry.clientId(), entry.owner()));
    }

    private void advance(Play play) {
        for (Iterator<Entry> line = play.queue.iterator(); line.hasNext(); ) {
            Entry entry = line.next();
            Party party = partyOf(entry);
            boolean blocked = entry.asking() && !play.fits(entry);
            if (!blocked && party != null && party.unmetWaits.remove(entry.id()) != null && !party.stuck()) {
                finish(party);
            }
            // A group's member, or a reserved place, keeps its turn until its owner can go on.
            boolean keepsTurn = party != null && party.stuck() && (entry.detectDeadlock() || !entry.asking());
            if (play.isOrdered() && (blocked || keepsTurn)) {
                return;
            } else if (!blocked) {
                line.remove();
            } else if (play.stuckShared == 0 && play.stuckHolders.size() >= play.lock.permits()) {
                return;
            }
        }
    }

    private void finish(Party party) {
        for (Stake stake : party.stakes) {
            if (stake.play.stuckHolders.remove(stake.entry.id()) != null && stake.entry.shared()) {
                stake.play.stuckShared--;
            }
            toAdvance.add(stake.play);
        }
    }

    /** Each owner that is left waits behind another, so following them always ends in a cycle. */
    private List<Deadlock> cycles() {
        List<Deadlock> found = new ArrayList<>();
        for (Party start : parties.values()) {
            List<Party> path = new ArrayList<>();
            Party party = start;
            while (party != null && party.stuck() && party.visitedFrom == null) {
                party.visitedFrom = start;
                path.add(party);
                party = blockerOf(waitOf(party).play);
            }
            if (party != null && start.equals(party.visitedFrom) && path.contains(party)) {
                found.add(deadlock(path.subList(path.indexOf(party), path.size())));
            }
        }
        return found;
    }

    private static Stake waitOf(Party party) {
        return party.unmetWaits.values().iterator().next();
    }

    private @Nullable Party blockerOf(Play play) {
        Entry head = play.queue.element();
        return head.asking() && !play.fits(head)
                ? play.stuckHolders.values().stream().findFirst().orElse(null)
                : partyOf(head);
    }

    private static Deadlock deadlock(List<Party> cycle) {
        List<Stake> waits =
                new ArrayList<>(cycle.stream().map(Deadlocks::waitOf).toList());
        Stake youngest = Collections.max(
                waits,
                Comparator.comparing(
                        Stake::entry, Comparator.comparingLong(Entry::joinedAt).thenComparingLong(Entry::id)));
        Collections.rotate(waits, -waits.indexOf(youngest));
        return new Deadlock(
                youngest.entry,
                waits.stream()
                        .map(wait -> new Link(wait.entry.clientId(), wait.entry.owner(), wait.play.lock.lock()))
                        .toList());
    }
}
