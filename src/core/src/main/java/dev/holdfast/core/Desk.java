package dev.holdfast.core;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One lock during one step. Every change to its line goes through here, and is recorded for the store. */
final class Desk {
    private static final long GUARDED_RETRY_MS = 25;

    final Step step;
    final Lock lock;
    final Line line;
    final long now;
    final boolean guarded;
    final Changes changes = new Changes();

    private final Header opened;
    private final Map<Long, Changes.Edit> edits = new HashMap<>(2);
    private final List<Sequencer> newHolders = new ArrayList<>(1);
    private final List<Long> unsettled = new ArrayList<>(4);
    private boolean settled;
    private long fenceAtRest;
    private long answeredId;

    Desk(Step step, Lock lock, boolean guarded) {
        this.step = step;
        this.lock = lock;
        this.line = lock.line();
        this.now = step.now();
        this.guarded = guarded;
        this.opened = lock.header();
        this.fenceAtRest = lock.lastFence;
    }

    /** Brings the lock to rest: afterwards nothing is left to expire, grant or recall at this instant. */
    void settle() {
        if (!settled) {
            Expiry.endWhatIsOver(this);
            Granting.grantWhatFits(this);
            while (Expiry.endSpentWaits(this)) {
                Granting.grantWhatFits(this);
            }
            List<Sequencer> recalled = Recalls.update(this, newHolders);
            Expiry.noteDeadlines(this);
            unsettled.clear();
            // Told last, so that the news of a grant says whether someone is behind it, and needs no recall.
            for (Sequencer holder : newHolders) {
                tell(Event.Kind.GRANTED, Objects.requireNonNull(line.find(holder.number())));
            }
            for (Sequencer holder : recalled) {
                Sequencer.Grant grant = Objects.requireNonNull(holder.grant());
                if (grant.fence() <= fenceAtRest) {
                    tell(Event.Kind.RECALLED, holder);
                }
            }
            changes.recalls += recalled.size();
            newHolders.clear();
            fenceAtRest = lock.lastFence;
            settled = true;
        }
    }

    /** The live sequencers that have changed since the lock was last at rest. */
    List<Sequencer> unsettled() {
        List<Sequencer> live = new ArrayList<>(1);
        long last = 0;
        unsettled.sort(null);
        for (long number : unsettled) {
            Sequencer sequencer = number == last ? null : line.find(number);
            if (sequencer != null) {
                live.add(sequencer);
            }
            last = number;
        }
        return live;
    }

    Settings settings() {
        return lock.definition == null ? step.rules().defaults() : lock.definition.settings();
    }

    void define(Header.@Nullable Definition definition) {
        lock.definition = definition;
        lock.holdersKnowWanted = null;
        settled = false;
    }

    /** Makes the reply wait until what it reports is on the synchronous standby too, even if nothing changes. */
    void vouch() {
        changes.vouches = true;
    }

    /** Names the sequencer whose fate this command's reply tells, so that it needs no event. */
    void answered(long id) {
        answeredId = id;
    }

    Sequencer put(Sequencer sequencer) {
        edit(sequencer.number(), sequencer);
        unsettled.add(sequencer.number());
        return sequencer;
    }

    void granted(Sequencer holder) {
        newHolders.add(put(holder));
        changes.grants.add(holder);
        changes.holdersChanged = true;
    }

    void end(Sequencer sequencer, Ending ending, long at) {
        end(sequencer, ending, at, List.of());
    }

    void end(Sequencer sequencer, Ending ending, long at, List<Deadlocks.Link> cycle) {
        Sequencer.Eviction eviction = sequencer.eviction();
        Ending recorded = eviction == null ? ending : Ending.EVICTED;
        if (ending != Ending.RELEASED && (eviction == null || !eviction.applied())) {
            tell(new Event(Event.Kind.LOST, place(sequencer), recorded, cycle));
        }
        edit(sequencer.number(), null);
        changes.ended.add(new Changes.Ended(sequencer, recorded, at));
        Sequencer.Grant grant = sequencer.grant();
        if (grant != null) {
            changes.holdersChanged = true;
            delay(Micros.after(grant.at(), sequencer.claim().minHoldMs()));
            if (ending == Ending.EXPIRED) {
                delay(Micros.after(at, settings().lockDelayMs()));
            }
        } else if (sequencer.id() == answeredId && !sequencer.keepsPlace()) {
            // Nobody saw this number. Taking it back lets a failed try leave nothing to write.
            lock.nextNumber--;
        }
    }

    private void delay(long until) {
        if (until > now) {
            lock.delayedUntil = Math.max(lock.delayedUntil, until);
        }
    }

    void tell(Event event) {
        if (event.place().sequencer().id() != answeredId) {
            changes.events.add(event);
        }
    }

    void tell(Event.Kind kind, Sequencer sequencer) {
        if (sequencer.id() != answeredId) {
            changes.events.add(new Event(kind, place(sequencer)));
        }
    }

    long expiry(Sequencer sequencer) {
        long own = sequencer.ownExpiry();
        return sequencer.onLease()
                ? Math.min(own, step.lease(sequencer.claim().lease()).expiresAt())
                : own;
    }

    Place place(Sequencer sequencer) {
        return new Place(
                lock.name(),
                sequencer,
                expiry(sequencer),
                line.position(sequencer),
                settings().maxHoldMs());
    }

    /** The sequencer as it is once the lock is at rest, or null if it has ended. */
    @Nullable
    Sequencer settled(Sequencer sequencer) {
        settle();
        Sequencer found = line.find(sequencer.number());
        return found != null && found.id() == sequencer.id() ? found : null;
    }

    private void edit(long number, @Nullable Sequencer after) {
        Sequencer replaced = line.replace(number, after);
        Changes.Edit earlier = edits.get(number);
        edits.put(number, new Changes.Edit(number, earlier == null ? replaced : earlier.before(), after));
        settled = false;
    }

    Changes close() {
        for (Changes.Edit edit : edits.values()) {
            if (!Objects.equals(edit.before(), edit.after())) {
                changes.edits.add(edit);
            }
        }
        changes.validUntil = Expiry.nextChange(this);
        boolean someoneCares = !line.queue().isEmpty() || lock.watchedUntil > now;
        long due = !someoneCares
                ? Micros.NEVER
                : guarded ? Math.min(changes.validUntil, Micros.after(now, GUARDED_RETRY_MS)) : changes.validUntil;
        // An early look is harmless, and leaving the indexed column alone keeps a busy lock's updates heap-only.
        if (due == Micros.NEVER || due < lock.dueAt || lock.dueAt <= now) {
            lock.dueAt = due;
        }
        changes.headerChanged = !lock.header().equals(opened);
        return changes;
    }
}
