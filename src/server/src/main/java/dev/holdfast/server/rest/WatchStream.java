package dev.holdfast.server.rest;

import dev.holdfast.core.Outcome;
import dev.holdfast.server.service.Subscriber;
import jakarta.ws.rs.sse.Sse;
import jakarta.ws.rs.sse.SseEventSink;

/** A lock, each time that its holders change. The events have no name, so a browser's {@code onmessage} gets them. */
final class WatchStream extends EventStream implements Subscriber.OfLock {
    private static final int MAX_BACKLOG = 256;

    WatchStream(ApiRequest request, SseEventSink sink, Sse sse) {
        super(request, sink, sse, MAX_BACKLOG);
    }

    @Override
    public void show(Outcome.Described lock) {
        send(null, out -> Bodies.lock(lock).writeFields(out));
    }
}
