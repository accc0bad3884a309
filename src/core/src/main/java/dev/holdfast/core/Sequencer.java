package dev.holdfast.core;

import org.jspecify.annotations.Nullable;

/**
 * One claim on one lock: held if it has a grant, waiting if it has a wait, and else queued.
 *
 * @param id never used again, unlike the number, which restarts when a lock is made anew
 * @param keepsPlace whether it stays in line when a wait runs out
 */
public record Sequencer(
        long id,
        long number,
        long joinedAt,
        Claim claim,
        boolean keepsPlace,
        Life life,
        @Nullable Wait waiting,
        @Nullable Grant grant,
        @Nullable Eviction eviction)
        implements Policy.Candidate {

    /**
     * How long a sequencer lives.
     *
     * @param expiresAt on a shared lease, a cap that renewals do not pass, or {@link Micros#NEVER}
     * @param code the confirmation code, which counts renewals
     */
    public record Life(long ttlMs, long expiresAt, long code) {}

    /**
     * A request for the lock.
     *
     * @param graceUntil how long even a try waits for an idle cached holder to answer its recall
     */
    public record Wait(long until, long graceUntil) {
        long end() {
            return Math.max(until, graceUntil);
        }
    }

    /**
     * A hold.
     *
     * @param recalledAt since when someone has been in line behind it, or 0
     * @param inUse whether a caching client has answered that it is using the lock
     */
    public record Grant(long fence, long at, long recalledAt, boolean inUse) {}

    /**
     * An administrator's order to end a sequencer.
     *
     * @param now whether the next grant need not wait for the holder
     * @param applied false until the rules have acted on it
     */
    public record Eviction(String by, boolean now, boolean applied) {}

    @Override
    public String clientId() {
        return claim.clientId();
    }

    @Override
    public boolean asking() {
        return waiting != null;
    }

    @Override
    public boolean shared() {
        return claim.shared();
    }

    public boolean held() {
        return grant != null;
    }

    public boolean onLease() {
        return claim.lease() != 0;
    }

    public boolean evicted() {
        return eviction != null;
    }

    public String state() {
        return held() ? "held" : asking() ? "waiting" : "queued";
    }

    /** The expiry apart from any shared lease. A wait puts it off, so that nobody expires while waiting. */
    public long ownExpiry() {
        return waiting == null || onLease()
                ? life.expiresAt()
                : Math.max(life.expiresAt(), Micros.after(waiting.end(), life.ttlMs()));
    }

    /** Whether its client may be keeping it idle, and would give it up at once. */
    boolean mayBeIdle() {
        return claim.cached() && grant != null && !grant.inUse() && eviction == null;
    }

    Sequencer withClaim(Claim value) {
        return new Sequencer(id, number, joinedAt, value, keepsPlace, life, waiting, grant, eviction);
    }

    Sequencer keepingPlace() {
        return held() ? this : new Sequencer(id, number, joinedAt, claim, true, life, waiting, grant, eviction);
    }

    Sequencer withLife(Life value) {
        return new Sequencer(id, number, joinedAt, claim, keepsPlace, value, waiting, grant, eviction);
    }

    Sequencer withExpiry(long expiresAt) {
        return withLife(new Life(life.ttlMs(), expiresAt, life.code()));
    }

    Sequencer withWait(@Nullable Wait value) {
        return new Sequencer(id, number, joinedAt, claim, keepsPlace, life, value, grant, eviction);
    }

    Sequencer withGrant(Grant value) {
        return new Sequencer(id, number, joinedAt, claim, keepsPlace, life, null, value, eviction);
    }

    Sequencer withEviction(Eviction value) {
        return new Sequencer(id, number, joinedAt, claim, keepsPlace, life, waiting, grant, value);
    }
}
