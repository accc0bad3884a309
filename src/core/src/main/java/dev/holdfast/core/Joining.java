package dev.holdfast.core;

import dev.holdfast.core.Outcome.Refusal;
import dev.holdfast.core.Outcome.Refused;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A command that takes a place in each of its locks' lines, or finds the places that an earlier try took. */
abstract class Joining extends Action {
    private static final long DEFAULT_TTL_MS = 60_000;

    private final Claim claim;
    private final @Nullable Long ttlMs;
    private final boolean keepsPlace;

    Joining(List<String> locks, Claim claim, @Nullable Long ttlMs, boolean keepsPlace) {
        super(locks);
        this.claim = claim;
        this.ttlMs = ttlMs;
        this.keepsPlace = keepsPlace;
    }

    @Override
    public final long lease() {
        return claim.lease();
    }

    @Override
    public final boolean isNewWork() {
        return true;
    }

    @Override
    public final boolean mayCreate() {
        return true;
    }

    /** Goes on with the claim's sequencers, one for each lock. */
    abstract Outcome joined(List<Desk> desks, List<Sequencer> sequencers);

    @Override
    final Outcome apply(List<Desk> desks) {
        List<Sequencer> sequencers = new ArrayList<>(desks.size());
        for (Desk desk : desks) {
            Sequencer earlier = desk.line.findEarlierTry(claim);
            if (earlier != null) {
                sequencers.add(earlier);
            }
        }
        Outcome refusal = refuseRetry(desks, sequencers);
        if (refusal != null) {
            return refusal;
        }
        boolean isNew = sequencers.size() < desks.size();
        if (isNew && !sequencers.isEmpty()) {
            desks.forEach(this::endEarlierTry);
            sequencers.clear();
        }
        refusal = isNew ? refuseNew(desks) : null;
        if (refusal != null) {
            return refusal;
        }
        for (int i = 0; i < desks.size(); i++) {
            Desk desk = desks.get(i);
            desk.vouch();
            if (isNew) {
                sequencers.add(join(desk));
            } else {
                sequencers.set(i, Renewal.extend(desk, sequencers.get(i), ttlMs));
            }
        }
        return joined(desks, sequencers);
    }

    /** A group's wait may end on one lock before another. What is left of it can never be granted. */
    private void endEarlierTry(Desk desk) {
        Sequencer left = desk.line.findEarlierTry(claim);
        if (left != null) {
            Sequencer.Wait wait = left.waiting();
            desk.end(left, wait != null && wait.until() <= desk.now ? Ending.TIMEOUT : Ending.REVOKED, desk.now);
            desk.settle();
        }
    }

    private Sequencer join(Desk desk) {
        if (desk.lock.definition == null) {
            desk.define(new Header.Definition(desk.settings(), claim.clientId(), false));
        }
        long ttl = ttlMs == null ? DEFAULT_TTL_MS : ttlMs;
        Sequencer.Life life = claim.lease() == 0
                ? new Sequencer.Life(ttl, Micros.after(desk.now, ttl), 0)
                : new Sequencer.Life(0, Micros.NEVER, 0);
        long id = desk.step.rules().ids().getAsLong();
        return desk.put(new Sequencer(id, desk.lock.nextNumber++, desk.now, claim, keepsPlace, life, null, null, null));
    }

    private @Nullable Outcome refuseNew(List<Desk> desks) {
        Step step = desks.get(0).step;
        if (claim.lease() != 0) {
            Lease lease = step.lease(claim.lease());
            if (!lease.live()) {
                return new Refused(Refusal.ENDED, "The lease has ended; take a new one");
            }
            if (!lease.clientId().equals(claim.clientId())) {
                return new Refused(Refusal.WRONG_CLIENT, "The lease belongs to another client");
            }
        }
        for (Desk desk : desks) {
            Long maxHoldMs = desk.settings().maxHoldMs();
            if (desk.lock.definition == null && !step.rules().autoCreate()) {
                return new Refused(
                        Refusal.NO_SUCH_LOCK, "There is no lock \"" + desk.lock.name() + "\"; create it first");
            }
            if (maxHoldMs != null && maxHoldMs < claim.minHoldMs()) {
                return new Refused(
                        Refusal.INVALID,
                        "minHoldMs (%d) is above the lock's maxHoldMs (%d)".formatted(claim.minHoldMs(), maxHoldMs));
            }
            if (desk.line.queue().size() >= Rules.MAX_LINE) {
                return new Refused(Refusal.OVERLOADED, "The lock's line is full at " + Rules.MAX_LINE);
            }
        }
        return null;
    }

    private @Nullable Outcome refuseRetry(List<Desk> desks, List<Sequencer> earlier) {
        for (Sequencer sequencer : earlier) {
            Claim first = sequencer.claim();
            if (first.shared() != claim.shared()) {
                return mismatch("mode");
            } else if (first.lease() != claim.lease()) {
                return mismatch("lease");
            } else if (first.group() != claim.group()) {
                return mismatch("set of locks");
            } else if (sequencer.evicted()) {
                return Outcome.EVICTED;
            } else if (sequencer.held() && earlier.size() < desks.size()) {
                return new Refused(Refusal.ENDED, "This claim was granted, and has since ended on some of its locks");
            }
        }
        return null;
    }

    private static Outcome mismatch(String what) {
        return new Refused(Refusal.CLAIM_MISMATCH, "This claimId is in use with another " + what);
    }
}
