package dev.holdfast.server.store;

import dev.holdfast.core.Lease;
import dev.holdfast.core.Sequencer;
import jakarta.persistence.LockModeType;
import jakarta.persistence.PersistenceException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.StatelessSession;
import org.hibernate.Transaction;
import org.hibernate.jpa.SpecHints;

/** The locked path: load locks under their row locks, then write them back in the same transaction. */
public final class LockingTransaction implements AutoCloseable {
    /** The lock time-out that Hibernate renders as SKIP LOCKED. */
    private static final int SKIP_LOCKED = -2;

    /** A frozen node cannot keep its own deadlines, so the database ends its transaction. */
    private static final Sql BEGIN = new Sql("""
            SELECT set_config('idle_in_transaction_session_timeout', '3s', true),
                   set_config('tcp_user_timeout', '3s', true),
                   set_config('lock_timeout', '25ms', true),
                   set_config('enable_seqscan', 'off', true),
                   set_config('jit', 'off', true)""");

    /**
     * Runs after the row locks, for a later clock. A skipped row looks absent, so this tells the two apart. A grant key
     * that cannot be had is shared by users' transactions or, if it cannot be shared either, held by another node. The
     * short lock time-out ends here, since the commit may have to wait its turn to notify.
     */
    private static final String SURVEY = """
            WITH keys AS MATERIALIZED (
                SELECT name, pg_try_advisory_xact_lock_shared(holdfast.grant_key(name)) AS is_shared
                FROM unnest(?::text[]) name WHERE NOT pg_try_advisory_xact_lock(holdfast.grant_key(name)))
            SELECT clock_timestamp() AS clock, set_config('lock_timeout', '5s', true),
                   (SELECT fence FROM holdfast.fence_floor WHERE only_row) AS floor,
                   ARRAY(SELECT name FROM holdfast.lock WHERE name = ANY (?::text[])
                         UNION SELECT name FROM keys WHERE NOT is_shared) AS skipped,
                   ARRAY(SELECT name FROM keys WHERE is_shared) AS guarded,
                   ARRAY(SELECT name FROM unnest(?::text[]) name
                         WHERE EXISTS (SELECT FROM holdfast.sequencer WHERE lock_name = name COLLATE "C" OFFSET 0)) AS lined""";

    private record Survey(long now, long floor, Set<String> skipped, Set<String> guarded, Set<String> lined) {}

    private final StatelessSession session;
    private final Connection connection;
    private final DatabaseClock clock;
    private final LongLines longLines;
    private final Transaction transaction;

    LockingTransaction(StatelessSession session, Connection connection, DatabaseClock clock, LongLines longLines) {
        this.longLines = longLines;
        this.session = session;
        this.connection = connection;
        this.clock = clock;
        this.transaction = session.beginTransaction();
    }

    /**
     * Leaves out locks whose row somebody else has locked, or that ride on a lease in doubt. It never waits for them,
     * because trouble with one lock must not stall the rest of the batch.
     */
    public Loaded load(Collection<String> names, Collection<Long> wantedLeases) {
        try {
            BEGIN.query(connection, row -> true);
            List<LockEntity> rows = lockRows(names);
            Set<String> missing = new HashSet<>(names);
            rows.forEach(row -> missing.remove(row.name));
            Survey survey = survey(names, missing);

            Map<String, List<Sequencer>> lines =
                    longLines.read(connection, survey.lined, lined -> lined.isEmpty() ? Map.of() : lines(lined));
            Map<String, StoredLock> locks = new HashMap<>();
            rows.forEach(row -> locks.put(row.name, row.toStoredLock(lines.getOrDefault(row.name, List.of()))));
            missing.forEach(name -> locks.put(name, StoredLock.absent(name, survey.floor)));
            locks.keySet().removeAll(survey.skipped);

            Set<Long> leaseIds = new HashSet<>(wantedLeases);
            locks.values().forEach(lock -> leaseIds.addAll(lock.lock().line().leases()));
            Map<Long, Lease> leases = LeaseStore.decide(connection, leaseIds, survey.now);
            locks.values()
                    .removeIf(lock ->
                            !leases.keySet().containsAll(lock.lock().line().leases()));
            return new Loaded(survey.now, survey.floor, locks, survey.guarded, leases);
        } catch (SQLException e) {
            throw new PersistenceException(e);
        }
    }

    private Survey survey(Collection<String> names, Set<String> missing) throws SQLException {
        long sentNanos = System.nanoTime();
        Sql.Literal locked = Rows.arrayOf(
                names.stream().filter(name -> !missing.contains(name)).toList());
        return new Sql(SURVEY, locked, Rows.arrayOf(missing), locked)
                .query(
                        connection,
                        row -> new Survey(
                                clock.read(Sql.micros(row, "clock"), sentNanos).micros(),
                                row.getLong("floor"),
                                Set.of((String[]) row.getArray("skipped").getArray()),
                                Set.of((String[]) row.getArray("guarded").getArray()),
                                Set.of((String[]) row.getArray("lined").getArray())))
                .get(0);
    }

    private List<LockEntity> lockRows(Collection<String> names) {
        return session.createSelectionQuery(
                        "from LockEntity l where is_among(l.name, :names) order by l.name", LockEntity.class)
                .setParameter("names", names.toArray(String[]::new))
                .setLockMode(LockModeType.PESSIMISTIC_WRITE)
                .setHint(SpecHints.HINT_SPEC_LOCK_TIMEOUT, SKIP_LOCKED)
                .getResultList();
    }

    private Map<String, List<Sequencer>> lines(Collection<String> names) {
        Map<String, List<Sequencer>> lines = new HashMap<>();
        session.createSelectionQuery(
                        "from SequencerEntity s where is_among(s.place.lockName, :names)"
                                + " order by s.place.lockName, s.place.number",
                        SequencerEntity.class)
                .setParameter("names", names.toArray(String[]::new))
                .getResultList()
                .forEach(row -> lines.computeIfAbsent(row.place.lockName(), name -> new ArrayList<>())
                        .add(row.toSequencer()));
        return lines;
    }

    Loaded loadNothing() {
        lockRows(List.of());
        lines(List.of());
        return load(List.of(), List.of());
    }

    /** Writes and commits; or, if any lock is refused, commits nothing, because some command may span locks. */
    public StepWrite.Result commit(StepWrite write) {
        try {
            StepWrite.Result result = write.execute(connection, clock, true);
            if (result.refused().isEmpty()) {
                connection.clearWarnings();
                transaction.commit();
                Sql.requireNoWarning(connection.getWarnings());
            }
            return result;
        } catch (SQLException e) {
            throw new PersistenceException(e);
        }
    }

    @Override
    public void close() {
        if (transaction.isActive()) {
            transaction.rollback();
        }
    }
}
