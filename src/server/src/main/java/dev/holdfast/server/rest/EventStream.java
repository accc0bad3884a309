package dev.holdfast.server.rest;

import dev.holdfast.protocol.JsonValue;
import dev.holdfast.server.auth.Caller;
import dev.holdfast.server.service.Subscriber;
import jakarta.ws.rs.sse.OutboundSseEvent;
import jakarta.ws.rs.sse.Sse;
import jakarta.ws.rs.sse.SseEventSink;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Server-sent events, written in order on another thread than the sender's. A reader that falls behind is dropped. */
abstract class EventStream implements Subscriber {
    private static final long WRITE_SECONDS = 10;

    private final Caller caller;
    private final Executor writers;
    private final SseEventSink sink;
    private final Sse sse;
    private final int maxBacklog;
    private final Deque<Supplier<OutboundSseEvent>> backlog = new ArrayDeque<>();
    private boolean writing;
    private boolean closing;

    EventStream(ApiRequest request, SseEventSink sink, Sse sse, int maxBacklog) {
        request.engine().requireReady();
        this.caller = request.caller();
        this.writers = request.engine().streams();
        this.sink = sink;
        this.sse = sse;
        this.maxBacklog = maxBacklog;
    }

    @Override
    public final Caller caller() {
        return caller;
    }

    @Override
    public final synchronized boolean isOpen() {
        return !closing;
    }

    @Override
    public final void comment(String text) {
        add(() -> sse.newEventBuilder().comment(text).build());
    }

    /** The data is rendered by the writer, so that signing a token costs the sender nothing. */
    final void send(@Nullable String name, JsonValue data) {
        add(() -> name == null ? sse.newEvent(data.toJsonText()) : sse.newEvent(name, data.toJsonText()));
    }

    @Override
    public final synchronized void close() {
        if (!closing) {
            closing = true;
            startWriting();
        }
    }

    private synchronized void add(Supplier<OutboundSseEvent> event) {
        if (backlog.size() >= maxBacklog) {
            drop();
        } else if (!closing) {
            backlog.add(event);
            startWriting();
        }
    }

    private synchronized void drop() {
        backlog.clear();
        closing = true;
    }

    private void startWriting() {
        if (!writing) {
            writing = true;
            writers.execute(this::writeAll);
        }
    }

    private void writeAll() {
        while (true) {
            Supplier<OutboundSseEvent> event;
            synchronized (this) {
                event = backlog.poll();
                // A closing stream stays in the hands of this writer, so that only one thread ever closes the sink.
                writing = event != null || closing;
                if (!writing) {
                    return;
                }
            }
            if (event == null || caller.hasExpired() || !write(event)) {
                drop();
                closeSink();
                return;
            }
        }
    }

    /** Returns false if the reader has gone. */
    private boolean write(Supplier<OutboundSseEvent> event) {
        try {
            sink.send(event.get()).toCompletableFuture().get(WRITE_SECONDS, TimeUnit.SECONDS);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } catch (ExecutionException | TimeoutException | RuntimeException e) {
            return false;
        }
    }

    private void closeSink() {
        try {
            sink.close();
        } catch (RuntimeException e) {
            // It was broken already.
        }
    }
}
