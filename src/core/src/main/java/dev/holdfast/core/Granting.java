package dev.holdfast.core;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Who gets a lock. Exclusion and fences are decided here and nowhere else. */
final class Granting {
    private Granting() {}

    static void grantWhatFits(Desk desk) {
        Sequencer next = next(desk);
        while (next != null && next.claim().group() == 0) {
            grant(desk, next);
            next = next(desk);
        }
        // A group is granted by a command that has all its locks. Until then its turn is kept for it.
        if (next != null && next.id() != desk.lock.calledId) {
            desk.tell(Event.Kind.STIRRED, next);
        }
        desk.lock.calledId = next == null ? 0 : next.id();
    }

    /** The sequencer that may be granted now, if any. */
    static @Nullable Sequencer next(Desk desk) {
        Line line = desk.line;
        if (line.queue().isEmpty()
                || isDelayed(desk)
                || line.exclusiveHolders() >= desk.settings().permits()) {
            return null;
        }
        Sequencer pick = pick(desk);
        if (pick.claim().group() != 0) {
            // Groups go in the order that all lines agree on, whatever the policy, so that two cannot deadlock.
            pick = line.queue().stream()
                    .filter(sequencer -> sequencer.claim().group() != 0 && sequencer.asking())
                    .findFirst()
                    .orElse(pick);
        }
        return pick.asking() && fits(desk, pick.claim()) ? pick : null;
    }

    static boolean isDelayed(Desk desk) {
        return desk.guarded || desk.lock.delayedUntil > desk.now;
    }

    private static Sequencer pick(Desk desk) {
        List<Sequencer> queue = desk.line.queue();
        Policy policy = desk.step.rules().policies().named(desk.settings().policy());
        Optional<Policy.Candidate> pick = policy.next(new Policy.Turn(
                Collections.unmodifiableList(queue),
                Collections.unmodifiableList(desk.line.holders()),
                desk.lock.lastClientId));
        Sequencer inLine = pick.orElse(null) instanceof Sequencer picked ? desk.line.find(picked.number()) : null;
        return inLine == null || inLine.held() ? queue.get(0) : inLine;
    }

    static boolean fits(Desk desk, Claim claim) {
        return fits(
                claim.shared(),
                desk.line.sharedHolders(),
                desk.line.exclusiveHolders(),
                desk.settings().permits());
    }

    static boolean fits(boolean shared, int sharedHolders, int exclusiveHolders, int permits) {
        return shared
                ? exclusiveHolders == 0 && sharedHolders < Rules.MAX_LINE
                : sharedHolders == 0 && exclusiveHolders < permits;
    }

    static boolean fitsIfIdleHoldersYield(Desk desk, Claim claim) {
        int shared = 0;
        int exclusive = 0;
        for (Sequencer holder : desk.line.holders()) {
            if (!holder.mayBeIdle()) {
                shared += holder.shared() ? 1 : 0;
                exclusive += holder.shared() ? 0 : 1;
            }
        }
        return fits(claim.shared(), shared, exclusive, desk.settings().permits());
    }

    static void grant(Desk desk, Sequencer sequencer) {
        Lock lock = desk.lock;
        // Taking the clock as a floor keeps fences rising when the stored one is cleaned up or restored.
        lock.lastFence = Math.max(lock.lastFence + 1, desk.now);
        lock.lastClientId = sequencer.clientId();
        Sequencer holder = sequencer.withGrant(new Sequencer.Grant(lock.lastFence, desk.now, 0, false));
        if (!holder.onLease()) {
            Long maxHoldMs = desk.settings().maxHoldMs();
            long expiry = Math.max(
                    holder.life().expiresAt(),
                    Micros.after(desk.now, holder.life().ttlMs()));
            holder =
                    holder.withExpiry(maxHoldMs == null ? expiry : Math.min(expiry, Micros.after(desk.now, maxHoldMs)));
        }
        desk.granted(holder);
    }
}
