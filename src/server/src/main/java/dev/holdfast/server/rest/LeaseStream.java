package dev.holdfast.server.rest;

import dev.holdfast.core.Lease;
import dev.holdfast.core.Place;
import dev.holdfast.server.auth.Role;
import dev.holdfast.server.service.Subscriber;
import dev.holdfast.server.store.Hint;
import dev.holdfast.server.store.Timestamps;
import dev.holdfast.server.token.LockTokens;
import jakarta.ws.rs.sse.Sse;
import jakarta.ws.rs.sse.SseEventSink;

/** The events of one lease. They promise no time: a client takes its deadlines from replies alone. */
final class LeaseStream extends EventStream implements Subscriber.OfLease {
    private static final int MAX_BACKLOG = 250_000;

    private final LockTokens tokens;
    private final String lease;

    LeaseStream(ApiRequest request, SseEventSink sink, Sse sse, String lease) {
        super(request, sink, sse, MAX_BACKLOG);
        this.tokens = request.engine().tokens();
        this.lease = lease;
    }

    @Override
    public void standing(String event, Place place) {
        if (caller().may(Role.LOCK, place.lock())) {
            send(event, out -> {
                Bodies.sequencer(place, tokens, 0).writeFields(out);
                out.put("claimId", place.sequencer().claim().claimId()).put("lease", lease);
            });
        }
    }

    @Override
    public void lost(Hint loss) {
        if (caller().may(Role.LOCK, loss.lock())) {
            send(
                    "lost",
                    out -> out.put("lock", loss.lock())
                            .put("sequencer", loss.number())
                            .put("claimId", loss.claimId())
                            .put("lease", lease)
                            .put("reason", loss.ending())
                            .put("cycle", loss.cycle().isEmpty() ? null : loss.cycle()));
        }
    }

    @Override
    public void expiring(Lease expiring) {
        send("expiring", out -> out.put("lease", lease).put("expiresAt", Timestamps.instant(expiring.expiresAt())));
    }
}
