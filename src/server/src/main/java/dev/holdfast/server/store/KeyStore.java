package dev.holdfast.server.store;

import dev.holdfast.server.store.Database.Lane;
import java.security.SecureRandom;
import java.util.List;
import javax.crypto.spec.SecretKeySpec;

/** The keys that sign lock tokens. */
public final class KeyStore {
    private static final SecureRandom RANDOM = new SecureRandom();

    private static final String AWAITING_RETIREMENT = """
            SELECT FROM holdfast.signing_key older JOIN holdfast.signing_key newer ON newer.kid > older.kid
            WHERE newer.created_at < now() - interval '1 hour'
              AND coalesce(older.unused_since < now() - interval '1 hour', true)
            LIMIT 1""";

    /**
     * A key is unused if it was replaced an hour before the oldest live sequencer was taken, which leaves a slow node
     * time to hear of that. It goes if it is unused again an hour later: a repeated release must still hear "ended",
     * and one look may miss a sequencer whose renewal is not committed yet.
     */
    private static final String RETIRE = """
            WITH unused AS MATERIALIZED (
                SELECT kid FROM holdfast.signing_key WHERE kid < (
                    SELECT max(kid) FROM holdfast.signing_key
                    WHERE created_at + interval '1 hour' < least(now(), (SELECT min(joined_at) FROM holdfast.live_sequencer)))
            ), dropped AS (
                DELETE FROM holdfast.signing_key
                WHERE kid IN (SELECT kid FROM unused) AND unused_since < now() - interval '1 hour'
            )
            UPDATE holdfast.signing_key SET unused_since = CASE WHEN unused_since IS NULL THEN now() END
            WHERE (kid IN (SELECT kid FROM unused)) = (unused_since IS NULL)""";

    /** One key. */
    public record Key(int kid, SecretKeySpec secret) {}

    private final Database database;

    public KeyStore(Database database) {
        this.database = database;
    }

    /** All keys, oldest first; it makes the first one if need be. */
    public List<Key> read() {
        List<Key> keys = database.query(
                Lane.UPKEEP,
                new Sql("SELECT kid, secret FROM holdfast.signing_key ORDER BY kid"),
                row -> new Key(row.getInt("kid"), new SecretKeySpec(row.getBytes("secret"), "HmacSHA256")));
        if (keys.isEmpty()) {
            add();
            return read();
        }
        return keys;
    }

    /**
     * Moves replaced keys towards their end. It reads every lock, but only while a key is waiting for that.
     */
    public void retire() {
        if (!database.query(Lane.UPKEEP, new Sql(AWAITING_RETIREMENT), row -> true)
                .isEmpty()) {
            database.update(Lane.UPKEEP, new Sql(RETIRE));
        }
    }

    /** Adds a key, which signs from now on. */
    public void add() {
        byte[] secret = new byte[32];
        RANDOM.nextBytes(secret);
        database.update(
                Lane.QUERIES,
                new Sql("INSERT INTO holdfast.signing_key (secret) SELECT ? FROM holdfast.commit_durably()", (Object)
                        secret));
    }
}
