package dev.holdfast.server.store;

import dev.holdfast.server.config.Environment;
import dev.holdfast.server.config.StartupException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/**
 * Where connections come from: a pool of our own, or the server's data source. Our pool connects on the caller's
 * thread with no back-off, so an outage fails calls at once and its end is noticed at once.
 */
final class Pool implements AutoCloseable {
    /** A socket time-out rather than a query time-out, which would cancel a commit's wait for the standby. */
    static final int DEADLINE_MS = 8_000;

    private final DataSource source;
    private final @Nullable String url;
    private final Properties properties = new Properties();

    Pool(Environment environment) {
        String jndiName = environment.text("HOLDFAST_DATASOURCE").orElse(null);
        if (jndiName != null) {
            url = null;
            source = lookUp(jndiName);
            return;
        }
        url = environment.required("HOLDFAST_DB_URL", "a JDBC URL such as jdbc:postgresql://HOST:5432/DATABASE");
        if (Driver.parseURL(url, null) == null) {
            throw new StartupException("HOLDFAST_DB_URL is not of the form jdbc:postgresql://HOST:5432/DATABASE");
        }
        environment.text("HOLDFAST_DB_USER").ifPresent(user -> properties.setProperty("user", user));
        environment.verbatim("HOLDFAST_DB_PASSWORD").ifPresent(secret -> properties.setProperty("password", secret));
        properties.setProperty("ApplicationName", "holdfast");
        properties.setProperty("targetServerType", "primary");
        properties.setProperty("hostRecheckSeconds", "0");
        properties.setProperty("connectTimeout", "2");
        properties.setProperty("socketTimeout", String.valueOf(DEADLINE_MS / 1000));
        properties.setProperty("tcpKeepAlive", "true");
        properties.setProperty("logServerErrorDetail", "false");
        BasicDataSource pool = new BasicDataSource();
        pool.setDriver(new Driver());
        pool.setUrl(url);
        properties.stringPropertyNames().forEach(key -> pool.addConnectionProperty(key, properties.getProperty(key)));
        pool.setConnectionInitSqls(List.of("SET default_transaction_isolation = 'read committed'"));
        // The lanes in Database bound the number of connections.
        pool.setMaxTotal(-1);
        pool.setMaxIdle(-1);
        pool.setTestOnBorrow(false);
        source = pool;
    }

    @SuppressWarnings("BanJNDI") // The name is the operator's setting, never a caller's input.
    private static DataSource lookUp(String jndiName) {
        try {
            if (new InitialContext().lookup(jndiName) instanceof DataSource found) {
                return found;
            }
            throw new StartupException("HOLDFAST_DATASOURCE names " + jndiName + ", which is not a data source");
        } catch (NamingException e) {
            throw new StartupException("HOLDFAST_DATASOURCE names " + jndiName + ", which the server does not know");
        }
    }

    DataSource source() {
        return source;
    }

    Connection borrow() throws SQLException {
        Connection connection = source.getConnection();
        if (url == null) {
            try {
                connection.setNetworkTimeout(Runnable::run, DEADLINE_MS);
            } catch (SQLException e) {
                connection.close();
                throw e;
            }
        }
        return connection;
    }

    /** A connection to keep for listening. */
    Connection openListener() throws SQLException {
        if (url == null) {
            return borrow();
        }
        Properties own = (Properties) properties.clone();
        own.setProperty("ApplicationName", "holdfast-listen");
        return Objects.requireNonNull(new Driver().connect(url, own));
    }

    /** After one connection has failed, the idle ones lead to the same dead server. */
    void discardIdle() {
        if (source instanceof BasicDataSource pool && pool.getConnectionPool() != null) {
            pool.getConnectionPool().clear();
        }
    }

    @Override
    public void close() throws SQLException {
        if (source instanceof BasicDataSource pool) {
            pool.close();
            // The driver registers itself with the JVM, which would keep an undeployed WAR's classes alive.
            if (Driver.class.getClassLoader() == Pool.class.getClassLoader() && Driver.isRegistered()) {
                Driver.deregister();
            }
        }
    }
}
