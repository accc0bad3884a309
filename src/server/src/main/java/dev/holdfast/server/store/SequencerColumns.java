package dev.holdfast.server.store;

import static java.lang.Boolean.TRUE;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.holdfast.core.Claim;
import dev.holdfast.core.Micros;
import dev.holdfast.core.Sequencer;
import jakarta.persistence.Column;
import jakarta.persistence.MappedSuperclass;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A sequencer's columns after its number, which are the same on a lock's row and in the table of sequencers. */
@MappedSuperclass
abstract class SequencerColumns {
    /** How many columns {@link #write} writes. */
    static final int COUNT = 27;

    @Column(name = "id")
    @Nullable
    Long sequencerId;

    @Nullable
    Instant joinedAt;

    @Nullable
    String clientId;

    @Nullable
    String clientName;

    @Nullable
    String claimId;

    @Nullable
    String owner;

    @Nullable
    String note;

    @Nullable
    Boolean shared;

    @Nullable
    Long leaseId;

    @Nullable
    Long minHoldMs;

    @Nullable
    Boolean cached;

    @Nullable
    Boolean detectDeadlock;

    @Nullable
    Long groupDigest;

    @Nullable
    Boolean keepsPlace;

    @Nullable
    Long ttlMs;

    @Nullable
    Instant expiresAt;

    @Nullable
    Long code;

    @Nullable
    Instant waitUntil;

    @Nullable
    Instant graceUntil;

    @Nullable
    Long fence;

    @Nullable
    Instant grantedAt;

    @Nullable
    Instant recalledAt;

    @Nullable
    Boolean inUse;

    @Nullable
    String evictedBy;

    @Nullable
    Boolean evictNow;

    @Nullable
    Boolean evictApplied;

    /** For rows that do not come through Hibernate. */
    void readSequencer(ResultSet row) throws SQLException {
        sequencerId = row.getObject("id", Long.class);
        joinedAt = Sql.optionalInstant(row, "joined_at");
        clientId = row.getString("client_id");
        clientName = row.getString("client_name");
        claimId = row.getString("claim_id");
        owner = row.getString("owner");
        note = row.getString("note");
        shared = row.getBoolean("shared");
        leaseId = row.getObject("lease_id", Long.class);
        minHoldMs = row.getObject("min_hold_ms", Long.class);
        cached = row.getBoolean("cached");
        detectDeadlock = row.getBoolean("detect_deadlock");
        groupDigest = row.getObject("group_digest", Long.class);
        keepsPlace = row.getBoolean("keeps_place");
        ttlMs = row.getObject("ttl_ms", Long.class);
        expiresAt = Sql.optionalInstant(row, "expires_at");
        code = row.getObject("code", Long.class);
        waitUntil = Sql.optionalInstant(row, "wait_until");
        graceUntil = Sql.optionalInstant(row, "grace_until");
        fence = row.getObject("fence", Long.class);
        grantedAt = Sql.optionalInstant(row, "granted_at");
        recalledAt = Sql.optionalInstant(row, "recalled_at");
        inUse = row.getBoolean("in_use");
        evictedBy = row.getString("evicted_by");
        evictNow = row.getBoolean("evict_now");
        evictApplied = row.getBoolean("evict_applied");
    }

    Sequencer toSequencer(long number) {
        Claim claim = new Claim(
                requireNonNull(clientId),
                clientName,
                claimId,
                owner,
                note,
                TRUE.equals(shared),
                requireNonNullElse(leaseId, 0L),
                requireNonNullElse(minHoldMs, 0L),
                TRUE.equals(cached),
                TRUE.equals(detectDeadlock),
                requireNonNullElse(groupDigest, 0L));
        return new Sequencer(
                requireNonNull(sequencerId),
                number,
                Timestamps.micros(joinedAt, 0),
                claim,
                TRUE.equals(keepsPlace),
                new Sequencer.Life(
                        requireNonNullElse(ttlMs, 0L),
                        Timestamps.micros(expiresAt, Micros.NEVER),
                        requireNonNullElse(code, 0L)),
                waitUntil == null
                        ? null
                        : new Sequencer.Wait(Timestamps.micros(waitUntil), Timestamps.micros(graceUntil, 0)),
                fence == null
                        ? null
                        : new Sequencer.Grant(
                                fence,
                                Timestamps.micros(grantedAt, 0),
                                Timestamps.micros(recalledAt, 0),
                                TRUE.equals(inUse)),
                evictedBy == null
                        ? null
                        : new Sequencer.Eviction(evictedBy, TRUE.equals(evictNow), TRUE.equals(evictApplied)));
    }

    /**
     * Writes the number and these columns, in the tables' order.
     *
     * @param implied the time of joining or of the grant that the statement fills in, or 0
     */
    static void write(Rows row, Sequencer sequencer, long implied) {
        Claim claim = sequencer.claim();
        row.number(sequencer.number()).number(sequencer.id()).timeUnless(sequencer.joinedAt(), implied);
        row.text(claim.clientId()).text(claim.clientName()).text(claim.claimId());
        row.text(claim.owner()).text(claim.note()).flag(claim.shared()).nonZero(claim.lease());
        row.nonZero(claim.minHoldMs()).flag(claim.cached()).flag(claim.detectDeadlock());
        row.nonZero(claim.group()).flag(sequencer.keepsPlace());
        Sequencer.Life life = sequencer.life();
        row.nonZero(life.ttlMs()).time(life.expiresAt()).nonZero(life.code());
        Sequencer.Wait wait = sequencer.waiting();
        if (wait == null) {
            row.none(2);
        } else {
            row.time(wait.until()).time(wait.graceUntil());
        }
        Sequencer.Grant grant = sequencer.grant();
        if (grant == null) {
            row.none(4);
        } else {
            row.number(grant.fence())
                    .timeUnless(grant.at(), implied)
                    .time(grant.recalledAt())
                    .flag(grant.inUse());
        }
        Sequencer.Eviction eviction = sequencer.eviction();
        if (eviction == null) {
            row.none(3);
        } else {
            row.text(eviction.by()).flag(eviction.now()).flag(eviction.applied());
        }
    }
}
