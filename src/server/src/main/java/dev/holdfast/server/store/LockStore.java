package dev.holdfast.server.store;

import dev.holdfast.core.Sequencer;
import dev.holdfast.server.store.Database.Lane;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.hibernate.SessionFactory;
import org.hibernate.StatelessSession;
import org.hibernate.boot.model.FunctionContributions;
import org.hibernate.boot.model.naming.CamelCaseToUnderscoresNamingStrategy;
import org.hibernate.boot.registry.BootstrapServiceRegistryBuilder;
import org.hibernate.cfg.AvailableSettings;
import org.hibernate.cfg.Configuration;
import org.hibernate.dialect.PostgreSQLDialect;
import org.hibernate.engine.transaction.jta.platform.internal.NoJtaPlatform;
import org.hibernate.type.StandardBasicTypes;

/** Loads and writes locks for the committer. The WAR starts Hibernate itself, so it is the same on every server. */
public final class LockStore implements AutoCloseable {
    private final Database database;
    private final SessionFactory sessions;
    private final LongLines longLines = new LongLines();

    public LockStore(Database database) {
        this.database = database;
        Configuration configuration = new Configuration(new BootstrapServiceRegistryBuilder()
                        .applyClassLoader(LockStore.class.getClassLoader())
                        .build())
                .addAnnotatedClass(LockEntity.class)
                .addAnnotatedClass(SequencerEntity.class)
                .setPhysicalNamingStrategy(new CamelCaseToUnderscoresNamingStrategy())
                .registerFunctionContributor(LockStore::registerFunctions)
                .setProperty(AvailableSettings.DIALECT, PostgreSQLDialect.class.getName())
                .setProperty(AvailableSettings.ALLOW_METADATA_ON_BOOT, false)
                .setProperty(AvailableSettings.XML_MAPPING_ENABLED, false)
                .setProperty(AvailableSettings.JTA_PLATFORM, NoJtaPlatform.class.getName())
                .setProperty(AvailableSettings.JAKARTA_VALIDATION_MODE, "none");
        configuration.getProperties().put(AvailableSettings.JAKARTA_NON_JTA_DATASOURCE, database.source());
        sessions = configuration.buildSessionFactory();
    }

    /** An {@code in} list would be a new statement for each length; an array is always the same one. */
    private static void registerFunctions(FunctionContributions functions) {
        functions
                .getFunctionRegistry()
                .registerPattern(
                        "is_among",
                        "(?1 = any(?2))",
                        functions.getTypeConfiguration().getBasicTypeRegistry().resolve(StandardBasicTypes.BOOLEAN));
    }

    /** Those of these locks that have a row, read without locking them. */
    public Map<String, StoredLock> read(Collection<String> names) {
        List<LockEntity> rows = new ArrayList<>();
        Map<String, List<Sequencer>> lines = database.use(
                Lane.COMMITS,
                connection -> longLines.read(connection, names, lined -> read(connection, names, lined, rows)));
        Map<String, StoredLock> locks = new HashMap<>();
        rows.forEach(row -> locks.put(row.name, row.toStoredLock(lines.getOrDefault(row.name, List.of()))));
        return locks;
    }

    /** Adds the locks' rows to a list, and returns the lines of some of them, all in one round trip. */
    private Map<String, List<Sequencer>> read(
            Connection connection, Collection<String> names, List<String> lined, List<LockEntity> rows)
            throws SQLException {
        Map<String, List<Sequencer>> lines = new HashMap<>();
        long sentNanos = System.nanoTime();
        Sql select = new Sql(
                "SELECT clock_timestamp() AS clock, * FROM holdfast.read_locks(?, ?)",
                Rows.arrayOf(names),
                Rows.arrayOf(lined));
        select.query(connection, row -> {
            if (row.isFirst()) {
                // So that no step is decided at a time before that of the step that wrote these rows.
                database.clock().read(Sql.micros(row, "clock"), sentNanos);
            }
            if (row.getLong("version") == 0) {
                return lines.computeIfAbsent(row.getString("name"), name -> new ArrayList<>())
                        .add(SequencerEntity.read(row));
            }
            LockEntity entity = new LockEntity();
            entity.readLock(row);
            return rows.add(entity);
        });
        return lines;
    }

    /** Writes a step that was decided without row locks, in one round trip, wherever its assumptions hold. */
    public StepWrite.Result writeIfUnchanged(StepWrite write) {
        return database.use(Lane.COMMITS, connection -> write.execute(connection, database.clock(), false));
    }

    /** Runs work in a transaction, which is rolled back unless the work commits it. */
    public <T> T inTransaction(Function<LockingTransaction, T> work) {
        return database.use(Lane.COMMITS, connection -> {
            try (StatelessSession session = sessions.openStatelessSession(connection);
                    LockingTransaction transaction =
                            new LockingTransaction(session, connection, database.clock(), longLines)) {
                return work.apply(transaction);
            }
        });
    }

    /** Hibernate takes a second over its first queries, which no caller should have to wait for. */
    public void warmUp() {
        inTransaction(LockingTransaction::loadNothing);
    }

    @Override
    public void close() {
        sessions.close();
    }
}
