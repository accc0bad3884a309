package dev.holdfast.core;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call's wait for a lock, or for a group of locks. Running it says how the wait stands. */
public final class Await extends Action {
    private static final long RECALL_ANSWER_MS = 1_000;
    private static final int MAX_HOLDERS_SHOWN = 100;

    private final List<Sequencer> sequencers;
    private final Sequencer.Wait wait;

    private Await(List<String> locks, List<Sequencer> sequencers, Sequencer.Wait wait) {
        super(locks);
        this.sequencers = sequencers;
        this.wait = wait;
    }

    /** The sequencers that wait, as they were when the call began. */
    public List<Sequencer> sequencers() {
        return sequencers;
    }

    /** From this time on, running the command gives a final answer. */
    public long deadline() {
        return wait.end();
    }

    /** Makes the sequencers ask for their locks, and says how that stands at once. */
    static Outcome ask(List<Desk> desks, List<Sequencer> sequencers, long waitMs) {
        long now = desks.get(0).now;
        Claim claim = sequencers.get(0).claim();
        long graceUntil = 0;
        List<String> locks = new ArrayList<>(desks.size());
        for (Desk desk : desks) {
            locks.add(desk.lock.name());
            if (!Granting.fits(desk, claim) && Granting.fitsIfIdleHoldersYield(desk, claim)) {
                graceUntil = Micros.after(now, RECALL_ANSWER_MS);
            }
        }
        Sequencer.Wait wait = new Sequencer.Wait(Micros.after(now, waitMs), graceUntil);
        for (int i = 0; i < desks.size(); i++) {
            Sequencer sequencer = sequencers.get(i);
            Sequencer.Wait earlier = sequencer.waiting();
            if (earlier != null) {
                // Calls that share a place share the longest of their waits.
                desks.get(i)
                        .put(sequencer.withWait(new Sequencer.Wait(
                                Math.max(earlier.until(), wait.until()), Math.max(earlier.graceUntil(), graceUntil))));
            } else if (!sequencer.held()) {
                desks.get(i).answered(sequencer.id());
                desks.get(i).put(sequencer.withWait(wait));
            }
        }
        return new Await(locks, sequencers, wait).apply(desks);
    }

    @Override
    Outcome apply(List<Desk> desks) {
        if (sequencers.get(0).claim().group() != 0) {
            grantGroupIfReady(desks);
        }
        List<Place> places = new ArrayList<>(desks.size());
        int held = 0;
        int asking = 0;
        for (int i = 0; i < desks.size(); i++) {
            Sequencer sequencer = desks.get(i).settled(sequencers.get(i));
            if (sequencer != null && !sequencer.evicted()) {
                places.add(desks.get(i).place(sequencer));
                held += sequencer.held() ? 1 : 0;
                asking += sequencer.asking() ? 1 : 0;
            }
        }
        long now = desks.get(0).now;
        if (held == desks.size()) {
            desks.forEach(Desk::vouch);
            return new Outcome.Standing(places);
        }
        if (asking == desks.size() && now < deadline()) {
            return new Outcome.Pending(places, this);
        }
        boolean whole = places.size() == desks.size();
        Outcome outcome = whole || now >= wait.until() ? busy(desks, whole ? places.get(0) : null) : Outcome.ENDED;
        if (!whole) {
            giveUpTheRest(desks);
        }
        return outcome;
    }

    private void grantGroupIfReady(List<Desk> desks) {
        List<Sequencer> ready = new ArrayList<>(desks.size());
        for (int i = 0; i < desks.size(); i++) {
            Sequencer next = Granting.next(desks.get(i));
            if (next == null || next.id() != sequencers.get(i).id()) {
                return;
            }
            ready.add(next);
        }
        for (int i = 0; i < desks.size(); i++) {
            Granting.grant(desks.get(i), ready.get(i));
        }
    }

    /** All or none: a group that has lost a member keeps no others. */
    private void giveUpTheRest(List<Desk> desks) {
        for (int i = 0; i < desks.size(); i++) {
            Sequencer sequencer = desks.get(i).settled(sequencers.get(i));
            if (sequencer != null && !sequencer.held()) {
                desks.get(i).end(sequencer, Ending.REVOKED, desks.get(i).now);
            }
        }
    }

    private Outcome busy(List<Desk> desks, @Nullable Place kept) {
        Claim claim = sequencers.get(0).claim();
        Desk blocker = desks.stream()
                .filter(desk -> !Granting.fits(desk, claim))
                .findFirst()
                .or(() -> desks.stream().filter(Granting::isDelayed).findFirst())
                .or(() -> desks.stream()
                        .filter(desk -> !desk.line.queue().isEmpty())
                        .findFirst())
                .orElse(desks.get(0));
        String reason = !Granting.fits(blocker, claim) ? "held" : Granting.isDelayed(blocker) ? "delayed" : "reserved";
        List<Place> holders = blocker.line.holders().stream()
                .limit(MAX_HOLDERS_SHOWN)
                .map(blocker::place)
                .toList();
        return new Outcome.Busy(blocker.lock.name(), reason, holders, desks.size() == 1 ? kept : null);
    }
}
