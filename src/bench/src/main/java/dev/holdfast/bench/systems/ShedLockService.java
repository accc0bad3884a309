package dev.holdfast.bench.systems;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.holdfast.launcher.Database;
import dev.holdfast.launcher.EmbeddedPostgres;
import dev.holdfast.launcher.Ports;
import dev.holdfast.workloads.Driver;
import dev.holdfast.workloads.Threads;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import net.javacrumbs.shedlock.core.LockConfiguration;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.core.SimpleLock;
import net.javacrumbs.shedlock.provider.jdbctemplate.JdbcTemplateLockProvider;
import org.springframework.jdbc.core.JdbcTemplate;

/** ShedLock on a PostgreSQL of its own, set up as Holdfast's is, with a pooled connection for each thread. */
final class ShedLockService implements Service {
    private static final Duration LEASE = Duration.ofMinutes(1);
    /** ShedLock cannot wait for a lock, so a caller has to ask again. */
    private static final Duration RETRY_PAUSE = Duration.ofMillis(1);

    private final EmbeddedPostgres postgres;
    private final String postgresVersion;

    ShedLockService(Path directory) throws SQLException {
        postgres = new EmbeddedPostgres(directory, Ports.free()).start();
        try (Connection connection = postgres.database().connect();
                Statement statement = connection.createStatement()) {
            postgresVersion = connection.getMetaData().getDatabaseProductVersion();
            statement.execute("""
                    CREATE TABLE shedlock (name varchar(64) PRIMARY KEY, lock_until timestamp NOT NULL,
                                           locked_at timestamp NOT NULL, locked_by varchar(255) NOT NULL)""");
        }
    }

    @Override
    public String description() {
        return "ShedLock " + Programs.version(LockProvider.class) + " on PostgreSQL " + postgresVersion;
    }

    @Override
    public List<Contender> contenders() {
        return List.of(new Contender("ShedLock", false, this::connect));
    }

    private Driver.Client connect(int index, int threads) throws SQLException {
        HikariDataSource pool = fullPool(postgres.database(), threads);
        LockProvider provider = new JdbcTemplateLockProvider(JdbcTemplateLockProvider.Configuration.builder()
                .withJdbcTemplate(new JdbcTemplate(pool))
                .withLockedByValue("client-" + index)
                .usingDbTime()
                .build());
        return new Driver.Client() {
            @Override
            public Driver.Locker locker() {
                return new Poller(provider);
            }

            @Override
            public void close() {
                pool.close();
            }
        };
    }

    private static HikariDataSource fullPool(Database database, int size) throws SQLException {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(database.url());
        config.setUsername(database.user());
        config.setPassword(database.password());
        config.setMaximumPoolSize(size);
        HikariDataSource pool = new HikariDataSource(config);
        List<Connection> opened = new ArrayList<>();
        while (opened.size() < size) {
            opened.add(pool.getConnection());
        }
        for (Connection connection : opened) {
            connection.close();
        }
        return pool;
    }

    private static final class Poller implements Driver.Locker {
        private final LockProvider provider;
        private Optional<SimpleLock> held = Optional.empty();

        Poller(LockProvider provider) {
            this.provider = provider;
        }

        @Override
        public long lock(String name) {
            while (true) {
                held = provider.lock(new LockConfiguration(Instant.now(), name, LEASE, Duration.ZERO));
                if (held.isPresent()) {
                    return NO_FENCE;
                }
                Threads.sleep(RETRY_PAUSE);
            }
        }

        @Override
        public void unlock() {
            held.orElseThrow().unlock();
        }
    }

    @Override
    public Processes processes() {
        return Processes.started(postgres.process());
    }

    @Override
    public void close() {
        postgres.close();
    }
}
