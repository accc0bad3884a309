package dev.holdfast.workloads;

import dev.holdfast.client.Hold;
import dev.holdfast.client.LockClient;
import dev.holdfast.client.LockClientBuilder;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Holdfast through its Java client.
 *
 * @param builders gives the builder for the client with an index
 */
public record ClientDriver(IntFunction<LockClientBuilder> builders, boolean caching) implements Driver {
    /** Call before any HTTP: the JDK keeps only five idle connections to a host, for all of a JVM's clients together. */
    public static void allowManyClients() {
        System.setProperty("http.maxConnections", "256");
    }

    @Override
    public Client connect(int index, int threads) {
        LockClient client = builders.apply(index).caching(caching).build();
        return new Client() {
            @Override
            public Locker locker() {
                return new ClientLocker(client);
            }

            @Override
            public void close() {
                client.close();
            }
        };
    }

    private static final class ClientLocker implements Locker {
        private final LockClient client;
        private @Nullable Hold hold;

        ClientLocker(LockClient client) {
            this.client = client;
        }

        @Override
        public long lock(String name) throws InterruptedException {
            hold = client.acquire(name);
            return hold.fence();
        }

        @Override
        public void unlock() {
            Objects.requireNonNull(hold).close();
        }
    }
}
