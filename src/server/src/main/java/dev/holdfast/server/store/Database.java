package dev.holdfast.server.store;

import dev.holdfast.server.config.Environment;
import jakarta.persistence.PersistenceException;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;

/** The node's way to PostgreSQL. Each kind of work has its own share of connections, so none can starve another. */
public final class Database implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Database.class.getName());
    private static final long LANE_PATIENCE_MS = 3_000;

    private static final Sql BY_INDEX = new Sql("""
            SELECT set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
                   set_config('jit', 'off', true), set_config('lock_timeout', '2s', true),
                   set_config('idle_in_transaction_session_timeout', '3s', true)""");

    /** A kind of work, with the most connections that it uses. */
    enum Lane {
        COMMITS(1),
        LEASES(3),
        QUERIES(3),
        UPKEEP(3);

        private final int connections;

        Lane(int connections) {
            this.connections = connections;
        }
    }

    /** Work on a connection. */
    @FunctionalInterface
    interface Work<T> {
        T on(Connection connection) throws SQLException;
    }

    private final Pool pool;
    private final Map<Lane, Semaphore> lanes = new EnumMap<>(Lane.class);
    private final DatabaseClock clock = new DatabaseClock();

    public Database(Environment environment) {
        pool = new Pool(environment);
        for (Lane lane : Lane.values()) {
            lanes.put(lane, new Semaphore(lane.connections, true));
        }
    }

    public DatabaseClock clock() {
        return clock;
    }

    /** Brings the schema up to date or, where a DBA does that, checks that it is. */
    public void prepareSchema(boolean migrate) {
        reconnect();
        Flyway flyway = Flyway.configure(Database.class.getClassLoader())
                .dataSource(pool.source())
                .schemas("holdfast")
                .locations("classpath:db/migrations")
                .failOnMissingLocations(true)
                .load();
        try {
            if (migrate) {
                flyway.migrate();
            } else if (flyway.info().pending().length > 0) {
                throw new StoreException("HOLDFAST_MIGRATE is false, and the schema holdfast lacks migrations");
            }
        } catch (FlywayException e) {
            throw new StoreException(e);
        } finally {
            // Flyway changes its connections' search path.
            pool.discardIdle();
        }
    }

    /** Drops the idle connections, which may lead to a server that has gone, and fails unless a primary answers. */
    public void reconnect() {
        pool.discardIdle();
        if (query(Lane.UPKEEP, new Sql("SELECT pg_is_in_recovery()"), row -> row.getBoolean(1))
                .get(0)) {
            pool.discardIdle();
            throw new StoreException("The database is a standby");
        }
    }

    <T> List<T> query(Lane lane, Sql sql, Sql.RowReader<T> reader) {
        return use(lane, connection -> sql.query(connection, reader));
    }

    int update(Lane lane, Sql sql) {
        return use(lane, sql::update);
    }

    <T> T use(Lane lane, Work<T> work) {
        Semaphore share = Objects.requireNonNull(lanes.get(lane));
        try {
            if (!share.tryAcquire(LANE_PATIENCE_MS, TimeUnit.MILLISECONDS)) {
                throw new StoreException("The database is not keeping up");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreException(e);
        }
        try (Connection connection = pool.borrow()) {
            return lane == Lane.QUERIES || lane == Lane.UPKEEP ? byIndex(connection, work) : work.on(connection);
        } catch (SQLException | PersistenceException e) {
            StoreException failure = new StoreException(e);
            if (!failure.isContention() && !failure.isRejection()) {
                pool.discardIdle();
            }
            throw failure;
        } finally {
            share.release();
        }
    }

    /**
     * These tables grow from nothing to millions of rows between two of PostgreSQL's looks at them, and a plan that suited
     * the one ruins the other. So the planner is kept to the indexes, in a transaction that a frozen node cannot keep open.
     */
    private static <T> T byIndex(Connection connection, Work<T> work) throws SQLException {
        connection.setAutoCommit(false);
        try {
            BY_INDEX.query(connection, row -> true);
            T result = work.on(connection);
            connection.clearWarnings();
            connection.commit();
            Sql.requireNoWarning(connection.getWarnings());
            return result;
        } catch (SQLException | RuntimeException e) {
            if (!connection.isClosed()) {
                connection.rollback();
            }
            throw e;
        } finally {
            if (!connection.isClosed()) {
                connection.setAutoCommit(true);
            }
        }
    }

    DataSource source() {
        return pool.source();
    }

    Connection openListener() throws SQLException {
        return pool.openListener();
    }

    @Override
    public void close() {
        try {
            pool.close();
        } catch (SQLException e) {
            LOG.log(Level.WARNING, "Could not close the connection pool", e);
        }
    }
}
