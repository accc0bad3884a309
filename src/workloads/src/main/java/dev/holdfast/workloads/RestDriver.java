package dev.holdfast.workloads;

import dev.holdfast.protocol.Call;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.Limits;
import dev.holdfast.protocol.Terms;
import java.io.IOException;
import java.util.List;

/** Holdfast with no client library: one POST to acquire, and one to release. Callers are spread over the nodes. */
public record RestDriver(List<Endpoint> nodes) implements Driver {
    @Override
    public Client connect(int index, int threads) {
        return () -> new RestLocker(nodes.get(index % nodes.size()).connect());
    }

    private static final class RestLocker implements Locker {
        private final HttpConnection http;
        private String token = "";

        RestLocker(HttpConnection http) {
            this.http = http;
        }

        @Override
        public long lock(String name) throws IOException {
            JsonObject grant = http.succeed(new Call.Acquire(name, Terms.DEFAULT, Limits.MAX_WAIT_MS));
            token = grant.string("token");
            return grant.number("fence");
        }

        @Override
        public void unlock() throws IOException {
            http.post("release", new Call.Release(token)).expect(200);
        }

        @Override
        public void close() {
            http.close();
        }
    }
}
