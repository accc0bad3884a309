package dev.holdfast.server.store;

import dev.holdfast.server.store.Database.Lane;
import java.security.SecureRandom;
import java.util.List;
import javax.crypto.spec.SecretKeySpec;

/** The keys that sign lock tokens. */
public final class KeyStore {
    private static final SecureRandom RANDOM = new SecureRandom();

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

    /** Adds a key, and drops those that were replaced well before the oldest live sequencer was taken. */
    public void rotate() {
        database.update(Lane.QUERIES, new Sql("""
                DELETE FROM holdfast.signing_key WHERE kid < (
                    SELECT max(kid) FROM holdfast.signing_key
                    WHERE created_at + interval '1 hour' < least(now(), (SELECT min(joined_at) FROM holdfast.live_sequencer)))"""));
        add();
    }

    private void add() {
        byte[] secret = new byte[32];
        RANDOM.nextBytes(secret);
        database.update(
                Lane.QUERIES,
                new Sql("INSERT INTO holdfast.signing_key (secret) SELECT ? FROM holdfast.commit_durably()", (Object)
                        secret));
    }
}
