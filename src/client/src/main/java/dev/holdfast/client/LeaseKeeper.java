package dev.holdfast.client;

import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.LeaseInfo;
import java.lang.System.Logger.Level;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Opens a lease and renews it, on threads that do nothing else. A renewal that takes long is not given up, since its
 * server may only be slow: another is sent beside it, to the next server, and either reply counts.
 */
final class LeaseKeeper {
    private static final long LEAST_PATIENCE = 300 * Nanos.MILLISECOND;
    private static final int DELETE_TIMEOUT_MS = 3_000;

    private record Renewal(long number, Request request, String server, long wallClockLead) {}

    private final Lease lease;
    private final Guard guard;
    private final Transport transport;
    private final long leaseMs;
    private final long interval;
    /** One thread stays, so that a process that can start no more of them still renews, one at a time. */
    private final ExecutorService threads = new ThreadPoolExecutor(
            1,
            Integer.MAX_VALUE,
            5,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            task -> Background.daemon("lease", task),
            new ThreadPoolExecutor.DiscardPolicy());

    private long renewalsSent;
    /** The last renewal that was sent, until it is answered. It alone decides when the next one goes. */
    private @Nullable Renewal awaited;

    private boolean wantedAgain;
    private Retries retries;
    private @Nullable Future<?> alarm;

    LeaseKeeper(Lease lease, Engine engine) {
        this.lease = lease;
        this.guard = engine.guard;
        this.transport = engine.transport;
        this.leaseMs = engine.settings.leaseMs();
        this.interval = leaseMs * Nanos.MILLISECOND / 3;
        this.retries = new Retries(transport, System.nanoTime());
    }

    void start() {
        guard.afterwards(() -> threads.execute(this::open));
    }

    void stop() {
        cancelAlarm();
        threads.shutdown();
    }

    /** One that is under way may be older than what the caller has heard of, so another follows it. */
    void renewNow() {
        if (awaited == null) {
            renew();
        } else {
            wantedAgain = true;
        }
    }

    private void open() {
        try {
            Response opened = transport
                    .send(Request.post("/leases", out -> out.put("ttlMs", leaseMs)))
                    .orThrow();
            LeaseInfo info = opened.read(LeaseInfo::read);
            guard.run(() -> {
                lease.opened(info, opened.sentAt());
                renewAt(opened.sentAt() + interval);
            });
        } catch (HoldfastException e) {
            guard.run(() -> lease.couldNotOpen(e));
        } catch (RuntimeException e) {
            guard.run(() -> lease.couldNotOpen(Response.unreadable(e)));
        }
    }

    private void renew() {
        lease.retireIfUnused();
        if (lease.isOver()) {
            return;
        }
        if (awaited != null) {
            transport.leave(awaited.server);
        }
        renewalsSent++;
        Renewal renewal = new Renewal(
                renewalsSent,
                Request.post("/leases/" + lease.id() + "/keep-alive", out -> {}),
                transport.server(),
                lease.engine.settings.wallClockLead());
        awaited = renewal;
        wantedAgain = false;
        // Half of what is left, so that a server that has gone silent leaves time to try another.
        long patience = Math.max(LEAST_PATIENCE, Nanos.until(lease.deadline()) / 2);
        renewAt(System.nanoTime() + Math.min(interval, patience));
        guard.afterwards(() -> {
            if (!Background.tryToRun(threads, () -> send(renewal))) {
                guard.run(() -> failed(renewal, new ServiceUnavailableException("No thread to renew on", false, null)));
            }
        });
    }

    private void send(Renewal renewal) {
        try {
            Response response = transport
                    .attempt(renewal.server, renewal.request, (int) Math.min(leaseMs, transport.timeoutMs()))
                    .orThrow();
            LeaseInfo info = response.read(LeaseInfo::read);
            guard.run(() -> succeeded(renewal, info, response.sentAt()));
        } catch (RuntimeException e) {
            HoldfastException failure = e instanceof HoldfastException known ? known : Response.unreadable(e);
            guard.run(() -> failed(renewal, failure));
            Background.log(Level.DEBUG, "Could not renew the lease", failure);
        }
    }

    private void succeeded(Renewal renewal, LeaseInfo info, long sentAt) {
        lease.renewed(info, sentAt, renewal.wallClockLead);
        if (renewal.equals(awaited)) {
            retries = new Retries(transport, sentAt + interval);
            followAt(sentAt + interval);
        }
    }

    private void failed(Renewal renewal, HoldfastException failure) {
        if (failure.code() == ErrorCode.ENDED) {
            lease.checkDeadlines();
            lease.end(LossReason.REVOKED);
        } else if (renewal.equals(awaited)) {
            followAt(System.nanoTime() + Math.min(retries.pauseAfter(failure), interval / 4));
        }
    }

    private void followAt(long moment) {
        awaited = null;
        renewAt(wantedAgain ? System.nanoTime() : moment);
    }

    private void renewAt(long moment) {
        cancelAlarm();
        if (!lease.isOver()) {
            long sentSoFar = renewalsSent;
            // An alarm that already waits for the guard cannot be cancelled.
            alarm = guard.at(moment, () -> {
                if (renewalsSent == sentSoFar) {
                    renew();
                }
            });
        }
    }

    private void cancelAlarm() {
        if (alarm != null) {
            alarm.cancel(false);
        }
    }

    /** Tries each server once, outside the guard. If none answers, the lease expires by itself. */
    void delete(String id) {
        for (int i = 0; i < transport.serverCount(); i++) {
            try {
                transport.attempt(Request.delete("/leases/" + id), Math.min(DELETE_TIMEOUT_MS, transport.timeoutMs()));
                return;
            } catch (HoldfastException e) {
                Background.log(Level.DEBUG, "Could not end the lease", e);
            }
        }
    }
}
