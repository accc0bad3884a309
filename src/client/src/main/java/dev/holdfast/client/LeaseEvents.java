package dev.holdfast.client;

import dev.holdfast.protocol.ErrorCode;
import java.lang.System.Logger.Level;

/** Follows a lease's events for as long as it lasts, reconnecting as needed. */
final class LeaseEvents implements Runnable {
    private final Lease lease;
    private final Guard guard;
    private final Transport transport;
    private final Request request;
    private Retries retries;

    LeaseEvents(Lease lease, String id) {
        this.lease = lease;
        this.guard = lease.engine.guard;
        this.transport = lease.engine.transport;
        this.request = Request.get("/leases/" + id + "/events");
        this.retries = new Retries(transport, System.nanoTime());
    }

    @Override
    public void run() {
        while (!lease.isOver()) {
            HoldfastException failure = follow();
            if (lease.isOver()) {
                return;
            }
            guard.run(lease::streamBroken);
            if (failure.code() == ErrorCode.ENDED) {
                guard.run(lease::renewNow);
            }
            Background.log(Level.DEBUG, "The lease's events were cut off", failure);
            if (!Transport.sleep(retries.pauseAfter(failure))) {
                return;
            }
        }
    }

    /** Returns why the stream ended. */
    private HoldfastException follow() {
        guard.run(lease::streamOpening);
        try {
            transport.stream(request)
                    .read(
                            () -> !lease.isOver(),
                            (name, event) -> guard.run(() -> lease.onEvent(name, event)),
                            this::ready);
            return EventStream.ended();
        } catch (HoldfastException e) {
            return e;
        } catch (RuntimeException e) {
            return Response.unreadable(e);
        }
    }

    private void ready() {
        retries = new Retries(transport, System.nanoTime());
        guard.run(lease::streamReady);
    }
}
