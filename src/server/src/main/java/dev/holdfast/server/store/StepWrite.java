package dev.holdfast.server.store;

import dev.holdfast.core.Changes;
import dev.holdfast.core.Claim;
import dev.holdfast.core.Ending;
import dev.holdfast.core.Lease;
import dev.holdfast.core.Line;
import dev.holdfast.core.Micros;
import dev.holdfast.core.Sequencer;
import dev.holdfast.protocol.JsonValue;
import dev.holdfast.server.config.Ids;
import java.sql.Array;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Everything that one step changed, and what it assumed, gathered for one call of {@code holdfast.write_step}. */
public final class StepWrite {
    private static final String WRITE = """
            SELECT clock_timestamp() AS clock,
                   holdfast.write_step(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) AS refused""";

    /** How far a guessed time may lag. It comes off a new lease, and off a wait. */
    private static final long MAX_LAG_MS = 50;

    /**
     * How a write went.
     *
     * @param refused the locks that were left alone, because an assumption about them was wrong
     * @param isWhollyRefused whether it was the time or a lease that was wrong, rather than any one lock
     */
    public record Result(Reading reading, Set<String> refused, boolean isWhollyRefused) {}

    private final long stamp = Ids.next();
    private final long now;
    private final long fenceFloor;
    private final Map<Long, Lease> leases;
    private final Set<String> names = new HashSet<>();
    private final Set<Long> cappedLeases = new HashSet<>();
    private final List<String> readLocks = new ArrayList<>();
    private final List<Long> readVersions = new ArrayList<>();
    private final List<String> freedLocks = new ArrayList<>();
    private final List<Long> freedVersions = new ArrayList<>();
    private final List<String> goneLocks = new ArrayList<>();
    private final List<Long> goneNumbers = new ArrayList<>();
    private final Rows newLocks = new Rows();
    private final Rows changedLocks = new Rows();
    private final Rows putSequencers = new Rows();
    private final Rows caps = new Rows();
    private final Rows finished = new Rows();
    private final Rows hints = new Rows();
    private long validUntil;
    private boolean wakeOthers;
    private boolean vouches;

    public StepWrite(long now, long fenceFloor, Map<Long, Lease> leases) {
        this.now = now;
        this.fenceFloor = fenceFloor;
        this.leases = leases;
        this.validUntil = Micros.after(now, MAX_LAG_MS);
        for (Lease lease : leases.values()) {
            validUntil = lease.live() ? Math.min(validUntil, lease.expiresAt()) : validUntil;
        }
    }

    /** Adds a lock, and moves it on to the state that it will have once this is committed. */
    public void add(StoredLock stored, Changes changes) {
        String name = stored.lock().name();
        names.add(name);
        validUntil = Math.min(validUntil, changes.validUntil());
        vouches |= changes.vouches();
        if (!changes.mustWrite()) {
            readLocks.add(name);
            readVersions.add(stored.version);
            return;
        }
        Sequencer holder = holderForRow(stored, changes);
        long rowHolder = holder == null ? 0 : holder.number();
        for (Changes.Edit edit : changes.edits()) {
            if (edit.before() != null && edit.number() != stored.rowHolder) {
                goneLocks.add(name);
                goneNumbers.add(edit.number());
            }
            if (edit.after() != null && edit.number() != rowHolder) {
                SequencerColumns.write(putSequencers.row().text(name), edit.after(), 0);
                putSequencers.number(stamp);
            }
        }
        addCaps(name, changes);
        changes.ended().forEach(ended -> addHistory(name, ended));
        if (stored.hasRow() && holder == null && !changes.headerChanged()) {
            freedLocks.add(name);
            freedVersions.add(stored.version);
        } else {
            Rows rows = stored.hasRow() ? changedLocks : newLocks;
            LockEntity.write(rows.row(), stored.lock(), stored.version, now, holder);
        }
        stored.version = stamp;
        stored.rowHolder = rowHolder;
    }

    /** The holder that is on the row stays there. An empty row takes one that has to be written anyway. */
    private static @Nullable Sequencer holderForRow(StoredLock stored, Changes changes) {
        Line line = stored.lock().line();
        Sequencer present = line.find(stored.rowHolder);
        if (present != null && present.held()) {
            return present;
        }
        for (Changes.Edit edit : changes.edits()) {
            Sequencer after = edit.after();
            if (after != null && after.held()) {
                return after;
            }
        }
        return null;
    }

    private void addCaps(String name, Changes changes) {
        Map<Long, Sequencer> byId = new HashMap<>(0);
        for (Changes.Edit edit : changes.edits()) {
            Sequencer before = edit.before();
            Sequencer after = edit.after();
            if (after != null && after.onLease() && (cap(before) != cap(after) || after.evicted())) {
                byId.put(after.id(), after);
                if (cap(after) < cap(before)) {
                    cappedLeases.add(after.claim().lease());
                }
            }
        }
        for (Changes.Ended ended : changes.ended()) {
            Sequencer sequencer = ended.sequencer();
            boolean givenUp = ended.at() < cap(sequencer);
            if (sequencer.onLease() && ended.ending() == Ending.EVICTED) {
                addCap(name, sequencer, ended.at());
            } else if (sequencer.onLease() && givenUp && cap(sequencer) != Micros.NEVER) {
                addCap(name, sequencer, Micros.NEVER);
            }
        }
        byId.values().forEach(sequencer -> addCap(name, sequencer, cap(sequencer)));
    }

    private static long cap(@Nullable Sequencer sequencer) {
        return sequencer == null ? Micros.NEVER : sequencer.life().expiresAt();
    }

    private void addCap(String name, Sequencer sequencer, long expiresAt) {
        Claim claim = sequencer.claim();
        caps.row().number(claim.lease()).number(sequencer.id()).text(name).number(sequencer.number());
        caps.text(claim.claimId()).flag(sequencer.evicted()).time(expiresAt);
    }

    private void addHistory(String name, Changes.Ended ended) {
        Sequencer sequencer = ended.sequencer();
        Sequencer.Grant grant = sequencer.grant();
        Sequencer.Eviction eviction = sequencer.eviction();
        if (grant != null) {
            Claim claim = sequencer.claim();
            finished.row().none(1).text(name).number(sequencer.number()).number(grant.fence());
            finished.flag(claim.shared()).text(claim.clientId()).text(claim.clientName());
            finished.text(claim.owner()).text(claim.note());
            finished.timeUnless(sequencer.joinedAt(), grant.at()).time(grant.at());
            finished.timeUnless(Math.max(grant.at(), ended.at()), now);
            finished.text(ended.ending().text()).text(eviction == null ? null : eviction.by());
        }
    }

    /**
     * Leaves news for the other nodes.
     *
     * @param urgent whether to wake them too; commits that do so go one at a time across the whole database server
     */
    public void add(Hint hint, long node, boolean urgent) {
        JsonValue cycle = out -> out.put("cycle", hint.cycle());
        hints.row().none(2).number(node).text(hint.kind().text()).text(hint.lock());
        hints.nonZero(hint.sequencerId()).nonZero(hint.number()).nonZero(hint.lease());
        hints.text(hint.claimId()).text(hint.ending()).text(hint.cycle().isEmpty() ? null : cycle.toJsonText());
        wakeOthers |= urgent;
    }

    /**
     * Runs the statement.
     *
     * @param rowsLocked whether the time and leases were read under the locks' row locks, and so need no check
     */
    Result execute(Connection connection, DatabaseClock clock, boolean rowsLocked) throws SQLException {
        List<Lease> live = rowsLocked ? List.of() : liveLeases(leases.keySet());
        Rows capped = new Rows();
        for (Lease lease : liveLeases(cappedLeases)) {
            capped.row().number(lease.id()).none(2).time(lease.expiresAt()).none(1);
        }
        Sql sql = new Sql(
                WRITE,
                stamp,
                Rows.timestamp(now),
                rowsLocked ? null : Rows.timestamp(validUntil),
                fenceFloor,
                Rows.arrayOf(live, Lease::id),
                Rows.arrayOf(live, lease -> Rows.timestamp(lease.expiresAt()).text()),
                capped.toArray(),
                Rows.arrayOf(readLocks),
                Rows.arrayOf(readVersions),
                newLocks.toArray(),
                changedLocks.toArray(),
                Rows.arrayOf(freedLocks),
                Rows.arrayOf(freedVersions),
                putSequencers.toArray(),
                Rows.arrayOf(goneLocks),
                Rows.arrayOf(goneNumbers),
                caps.toArray(),
                finished.toArray(),
                hints.toArray(),
                wakeOthers,
                vouches);
        long sentNanos = System.nanoTime();
        return sql.query(connection, row -> {
                    Array refused = row.getArray("refused");
                    return new Result(
                            clock.read(Sql.micros(row, "clock"), sentNanos),
                            refused == null ? names : Set.of((String[]) refused.getArray()),
                            refused == null);
                })
                .get(0);
    }

    private List<Lease> liveLeases(Collection<Long> ids) {
        List<Lease> live = new ArrayList<>(ids.size());
        for (Long id : ids) {
            Lease lease = leases.get(id);
            if (lease != null && lease.live()) {
                live.add(lease);
            }
        }
        live.sort(Comparator.comparingLong(Lease::id));
        return live;
    }
}
