package dev.holdfast.bench.probes;

import dev.holdfast.bench.systems.Holdfast;
import dev.holdfast.protocol.Call;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.Limits;
import dev.holdfast.protocol.Mode;
import dev.holdfast.protocol.Terms;
import dev.holdfast.workloads.HttpConnection;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * Parked REST calls, each on a connection of its own. They are readers behind a writer, so that one release lets a
 * whole line in.
 */
final class Waiters implements AutoCloseable {
    private static final Terms WRITER = Calls.terms(Duration.ofMinutes(10), Mode.EXCLUSIVE);
    private static final Terms READER = Calls.terms(Duration.ofMinutes(1), Mode.SHARED);
    /** A node refuses more than 5,000 at once. */
    private static final int BURST = 1_000;

    private final Connections connections;
    private List<JsonObject> writers = List.of();
    private String[] tokens = {};

    Waiters(Holdfast holdfast) {
        connections = new Connections(holdfast);
    }

    private HttpConnection control() throws IOException {
        return connections.get(0);
    }

    /** Returns when the server has them all in line. */
    void park(int count, int locks) throws IOException {
        String prefix = Lab.newName();
        writers = Calls.batch(control(), locks, i -> new Call.Acquire(prefix + i, WRITER, 0), 200);
        tokens = new String[count];
        for (int i = 0; i < count; i++) {
            Call wait = new Call.Acquire(prefix + i % locks, READER, Limits.MAX_WAIT_MS);
            connections.get(1 + i).send("POST", wait.name(), wait);
            if ((i + 1) % BURST == 0 || i + 1 == count) {
                Calls.awaitWaiters(control(), prefix, i + 1);
            }
        }
    }

    /** Releases the writers, and returns when every call has been granted. */
    void admit() throws IOException {
        Calls.batch(
                control(), writers.size(), i -> new Call.Release(writers.get(i).string("token")), 200);
        for (int i = 0; i < tokens.length; i++) {
            tokens[i] = connections.get(1 + i).receive().expect(200).json().string("token");
        }
    }

    void release() throws IOException {
        Calls.batch(control(), tokens.length, i -> new Call.Release(tokens[i]), 200);
    }

    @Override
    public void close() {
        connections.close();
    }
}
