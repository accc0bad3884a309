package dev.holdfast.bench.probes;

import dev.holdfast.bench.systems.Holdfast;
import dev.holdfast.workloads.HttpConnection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Connections that are closed together. */
final class Connections implements AutoCloseable {
    private final Holdfast holdfast;
    private final List<HttpConnection> all = new ArrayList<>();

    Connections(Holdfast holdfast) {
        this.holdfast = holdfast;
    }

    /** The connection with this index, opened on first use. */
    synchronized HttpConnection get(int index) throws IOException {
        while (all.size() <= index) {
            all.add(holdfast.connect());
        }
        return all.get(index);
    }

    @Override
    public synchronized void close() {
        all.forEach(HttpConnection::close);
    }
}
