package dev.holdfast.launcher;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import org.postgresql.Driver;

/** How to reach one PostgreSQL database. An empty user or password is left to the URL. */
public record Database(String url, String user, String password) {
    private static final String CONNECT_TIMEOUT_SECONDS = "20";

    public Connection connect() throws SQLException {
        Properties properties = new Properties();
        if (!user.isEmpty()) {
            properties.setProperty("user", user);
        }
        if (!password.isEmpty()) {
            properties.setProperty("password", password);
        }
        properties.setProperty("loginTimeout", CONNECT_TIMEOUT_SECONDS);
        Connection connection = new Driver().connect(url, properties);
        if (connection == null) {
            throw new SQLException("The URL must look like jdbc:postgresql://HOST:PORT/DATABASE");
        }
        return connection;
    }

    /** The settings that point a Holdfast server at this database. */
    public Map<String, String> environment() {
        return Map.of("HOLDFAST_DB_URL", url, "HOLDFAST_DB_USER", user, "HOLDFAST_DB_PASSWORD", password);
    }

    /** The URL without its parameters, which may hold a password. */
    @Override
    public String toString() {
        return url.replaceFirst("(?s)\\?.*", "").replaceFirst("//.*@", "//");
    }
}
