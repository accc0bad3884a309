package dev.holdfast.client;

import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.LeaseInfo;
import java.lang.System.Logger.Level;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Opens a lease and renews it, on a thread that does nothing else. */
final class LeaseKeeper implements Runnable {
    private static final int MIN_TIMEOUT_MS = 300;
    private static final int DELETE_TIMEOUT_MS = 3_000;

    private final Lease lease;
    private final Guard guard;
    private final Transport transport;
    private final long leaseMs;
    private final Semaphore wakeUps = new Semaphore(0);

    LeaseKeeper(Lease lease, Engine engine) {
        this.lease = lease;
        this.guard = engine.guard;
        this.transport = engine.transport;
        this.leaseMs = engine.settings.leaseMs();
    }

    void wake() {
        wakeUps.release();
    }

    @Override
    public void run() {
        try {
            Response opened = transport
                    .send(Request.post("/leases", out -> out.put("ttlMs", leaseMs)))
                    .orThrow();
            LeaseInfo info = opened.read(LeaseInfo::read);
            guard.run(() -> lease.opened(info, opened.sentAt()));
            keepAlive(Request.post("/leases/" + info.lease() + "/keep-alive", out -> {}), opened.sentAt());
        } catch (HoldfastException e) {
            guard.run(() -> lease.couldNotOpen(e));
        } catch (RuntimeException e) {
            guard.run(() -> lease.couldNotOpen(Response.unreadable(e)));
        } catch (InterruptedException e) {
            guard.run(() -> lease.end(LossReason.EXPIRED));
        }
    }

    private void keepAlive(Request renewal, long openedAt) throws InterruptedException {
        long interval = leaseMs * Nanos.MILLISECOND / 3;
        long next = openedAt + interval;
        Retries retries = new Retries(transport, next);
        while (awaitTurn(next)) {
            // Half of what is left, so that a server that has gone silent leaves time to try another.
            long timeoutMs = Math.max(MIN_TIMEOUT_MS, Nanos.millisUntil(guard.get(lease::deadline)) / 2);
            long wallClockLead = lease.engine.settings.wallClockLead();
            try {
                Response response = transport
                        .attempt(renewal, (int) Math.min(timeoutMs, transport.timeoutMs()))
                        .orThrow();
                LeaseInfo info = response.read(LeaseInfo::read);
                guard.run(() -> lease.renewed(info, response.sentAt(), wallClockLead));
                next = response.sentAt() + interval;
                retries = new Retries(transport, next);
            } catch (HoldfastException e) {
                if (e.code() == ErrorCode.ENDED) {
                    guard.run(this::endedByService);
                }
                next = System.nanoTime() + Math.min(retries.pauseAfter(e), interval / 4);
                Background.log(Level.DEBUG, "Could not renew the lease", e);
            }
        }
    }

    private void endedByService() {
        lease.checkDeadlines();
        lease.end(LossReason.REVOKED);
    }

    /** Returns whether there still is a lease to renew. */
    private boolean awaitTurn(long moment) throws InterruptedException {
        if (wakeUps.tryAcquire(Nanos.until(moment), TimeUnit.NANOSECONDS)) {
            wakeUps.drainPermits();
        }
        guard.run(lease::retireIfUnused);
        return !lease.isOver();
    }

    /** Tries each server once. If none answers, the lease expires by itself. */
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
