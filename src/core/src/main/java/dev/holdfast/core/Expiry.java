package dev.holdfast.core;

import java.util.List;

/** What time and evictions do to a line. */
final class Expiry {
    private Expiry() {}

    /** Applies evictions, and ends expired sequencers and waits that ran out before this instant. */
    static void endWhatIsOver(Desk desk) {
        for (Sequencer sequencer : allLeasesLive(desk) ? mayBeDue(desk) : desk.line.all()) {
            Lease.State lease = sequencer.onLease()
                    ? desk.step.lease(sequencer.claim().lease()).state()
                    : Lease.State.LIVE;
            long expiry = desk.expiry(sequencer);
            Sequencer.Eviction eviction = sequencer.eviction();
            Sequencer.Wait wait = sequencer.waiting();
            if (lease == Lease.State.DELETED && sequencer.ownExpiry() > expiry) {
                desk.end(sequencer, Ending.REVOKED, Math.min(expiry, desk.now));
            } else if (lease != Lease.State.LIVE || expiry <= desk.now) {
                desk.end(sequencer, Ending.EXPIRED, Math.min(expiry, desk.now));
            } else if (eviction != null && !eviction.applied()) {
                evict(desk, sequencer, eviction);
            } else if (wait != null && wait.end() < desk.now) {
                endWait(desk, sequencer);
            }
        }
    }

    private static List<Sequencer> mayBeDue(Desk desk) {
        return desk.lock.quietUntil > desk.now ? desk.unsettled() : desk.line.all();
    }

    static void noteDeadlines(Desk desk) {
        long first = desk.lock.quietUntil > desk.now && desk.line.size() > 0 ? desk.lock.quietUntil : Micros.NEVER;
        for (Sequencer sequencer : mayBeDue(desk)) {
            first = Math.min(first, firstDeadline(sequencer));
        }
        desk.lock.quietUntil = first;
    }

    private static boolean allLeasesLive(Desk desk) {
        for (long lease : desk.line.leases()) {
            if (!desk.step.lease(lease).live()) {
                return false;
            }
        }
        return true;
    }

    private static void evict(Desk desk, Sequencer sequencer, Sequencer.Eviction eviction) {
        if (eviction.now() || !sequencer.held()) {
            desk.end(sequencer, Ending.EVICTED, desk.now);
            return;
        }
        // The holder may still be working, so it blocks the line for as long as it was promised, and no longer.
        Sequencer frozen = desk.put(sequencer
                .withExpiry(desk.expiry(sequencer))
                .withEviction(new Sequencer.Eviction(eviction.by(), false, true)));
        desk.changes.holdersChanged = true;
        desk.tell(new Event(Event.Kind.LOST, desk.place(frozen), Ending.EVICTED, List.of()));
    }

    /** Ends the waits that had their last chance at this instant, and returns whether there were any. */
    static boolean endSpentWaits(Desk desk) {
        boolean any = false;
        for (Sequencer sequencer : mayBeDue(desk)) {
            Sequencer.Wait wait = sequencer.waiting();
            if (wait != null
                    && wait.until() <= desk.now
                    && (wait.graceUntil() <= desk.now || !Granting.fitsIfIdleHoldersYield(desk, sequencer.claim()))) {
                endWait(desk, sequencer);
                any = true;
            }
        }
        return any;
    }

    private static void endWait(Desk desk, Sequencer sequencer) {
        if (sequencer.keepsPlace()) {
            desk.tell(
                    Event.Kind.STIRRED,
                    desk.put(sequencer.withExpiry(sequencer.ownExpiry()).withWait(null)));
        } else {
            desk.end(sequencer, Ending.TIMEOUT, desk.now);
        }
    }

    /** The first time at which this sequencer needs a look, leaving its shared lease aside. */
    private static long firstDeadline(Sequencer sequencer) {
        Sequencer.Wait wait = sequencer.waiting();
        return wait == null ? sequencer.ownExpiry() : Math.min(wait.until(), sequencer.ownExpiry());
    }

    /** A time after now, before which the passing of time alone changes nothing about a lock at rest. */
    static long nextChange(Desk desk) {
        long next = desk.lock.quietUntil;
        if (next <= desk.now) {
            // A try is waiting on grace, past its own deadline.
            next = Micros.NEVER;
            for (Sequencer sequencer : desk.line.all()) {
                long deadline = firstDeadline(sequencer);
                Sequencer.Wait wait = sequencer.waiting();
                next = Math.min(next, deadline <= desk.now && wait != null ? wait.graceUntil() : deadline);
            }
        }
        for (long lease : desk.line.leases()) {
            next = Math.min(next, desk.step.lease(lease).expiresAt());
        }
        return desk.lock.delayedUntil > desk.now ? Math.min(next, desk.lock.delayedUntil) : next;
    }
}
