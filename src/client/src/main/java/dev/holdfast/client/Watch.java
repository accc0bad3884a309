package dev.holdfast.client;

import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.LockInfo;
import java.lang.System.Logger.Level;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;

/**
 * A running watch of one lock. It reconnects through outages, and then starts again with the present state, so a state
 * can be told twice and a brief one can be missed. It says who held the lock a moment ago: only a {@link Hold} is a
 * reason to act as the holder.
 */
public final class Watch implements AutoCloseable {
    private final Transport transport;
    private final Request request;
    private final Consumer<LockInfo> listener;
    private final Consumer<Watch> onClose;
    private final CompletableFuture<Boolean> end = new CompletableFuture<>();
    private Retries retries;

    Watch(Transport transport, String name, Consumer<LockInfo> listener, Consumer<Watch> onClose) {
        this.transport = transport;
        this.request = Request.get("/watch").with("name", name);
        this.listener = listener;
        this.onClose = onClose;
        this.retries = new Retries(transport, System.nanoTime());
    }

    /**
     * Blocks until the watch is closed.
     *
     * @throws HoldfastException if it ended because the service refused to renew it, as when no valid bearer token is
     *     to be had. Start a new watch once that is put right.
     */
    public void await() throws InterruptedException {
        try {
            end.get();
        } catch (ExecutionException e) {
            throw Acquisition.forThisThread(e);
        }
    }

    /** Ends the watch. A call of the listener that has begun may still finish. */
    @Override
    public void close() {
        end.complete(true);
        onClose.accept(this);
    }

    /** Connects on the caller's thread, so that a refusal reaches the caller. */
    void start() {
        try {
            EventStream first = connect();
            Background.daemon("watch", () -> follow(first)).start();
        } catch (HoldfastException e) {
            close();
            throw e;
        }
    }

    private EventStream connect() {
        while (true) {
            try {
                return transport.stream(request);
            } catch (ServiceUnavailableException e) {
                long pause = retries.pauseAfter(e);
                if (retries.exhausted() || end.isDone() || !Transport.sleep(pause)) {
                    throw e;
                }
            }
        }
    }

    private void follow(EventStream first) {
        EventStream stream = first;
        while (stream != null || !end.isDone()) {
            HoldfastException failure = EventStream.ended();
            try {
                (stream != null ? stream : transport.stream(request)).read(() -> !end.isDone(), this::tell, () -> {});
            } catch (ServiceUnavailableException e) {
                failure = e;
            } catch (HoldfastException e) {
                Background.log(Level.WARNING, "A watch has ended: " + e.getMessage(), null);
                end.completeExceptionally(e);
            }
            stream = null;
            Transport.sleep(retries.pauseAfter(failure));
            // Only the listener can have interrupted this thread.
            Thread.interrupted();
        }
        close();
    }

    private void tell(String event, JsonObject json) {
        retries = new Retries(transport, System.nanoTime());
        LockInfo state = LockInfo.read(json);
        try {
            listener.accept(state);
        } catch (RuntimeException e) {
            Background.log(Level.WARNING, "A watch's listener failed", e);
        }
    }
}
