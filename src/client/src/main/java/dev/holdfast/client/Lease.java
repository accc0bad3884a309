package dev.holdfast.client;

import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.LeaseInfo;
import dev.holdfast.protocol.SequencerInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** One shared lease and the claims that ride on it. Once over it stays over. All but {@link #delete} is guarded. */
final class Lease {
    private static final long REVIEW_EVERY = 250 * Nanos.MILLISECOND;

    private enum Hearing {
        NOT_YET,
        YES,
        CUT_OFF
    }

    final Engine engine;
    final IdleCache cache;

    private final LeaseKeeper keeper;
    private final long length;
    private final List<Acquisition> awaitingOpen = new ArrayList<>();
    private final Map<String, Claim> claims = new HashMap<>();
    private final Set<Claim> pending = new LinkedHashSet<>();
    private final Set<Claim> capped = new HashSet<>();
    private final RollCall rollCall = new RollCall();
    private @Nullable String id;
    private long deadline;
    private long renewedAt = System.nanoTime();
    private long wallClockLead;
    private long claimsMade;
    private long lastUsed;
    private Hearing hearing = Hearing.NOT_YET;
    private @Nullable Future<?> alarm;
    private volatile @Nullable LossReason ending;

    Lease(Engine engine) {
        this.engine = engine;
        this.cache = new IdleCache(engine.settings.cacheSize(), engine.settings.idleTime());
        this.length = engine.settings.leaseMs() * Nanos.MILLISECOND;
        this.wallClockLead = engine.settings.wallClockLead();
        this.keeper = new LeaseKeeper(this, engine);
        keeper.start();
    }

    String id() {
        return Objects.requireNonNull(id);
    }

    long deadline() {
        return deadline;
    }

    boolean isOver() {
        return ending != null;
    }

    @Nullable
    LossReason ending() {
        return ending;
    }

    /**
     * Whether the service may still be keeping sequencers for it. A lease that ran out here may have been renewed there,
     * by a request whose reply was lost.
     */
    boolean mayLiveAtService() {
        return ending == null || (ending == LossReason.EXPIRED && !Nanos.passed(deadline + 2 * length));
    }

    /** True at first too: a new stream starts with the recalls so far. */
    boolean hearsRecalls() {
        return hearing != Hearing.CUT_OFF;
    }

    void renewNow() {
        keeper.renewNow();
    }

    void claim(Acquisition acquisition, boolean onCallersThread) {
        if (id == null) {
            awaitingOpen.add(acquisition);
            return;
        }
        for (String name : acquisition.names) {
            cache.makeWayFor(name);
        }
        // The service never repeats a lease's id, so this is unique among all processes that share the identity.
        claimsMade++;
        Claim claim = new Claim(id + '.' + claimsMade, this, acquisition);
        claims.put(claim.id, claim);
        pending.add(claim);
        acquisition.madeClaim(claim);
        if (onCallersThread) {
            claim.asking.askOnCallersThread();
        } else {
            claim.asking.ask();
        }
    }

    void stoppedWaiting(Claim claim) {
        pending.remove(claim);
    }

    void forget(Claim claim) {
        claims.remove(claim.id);
        capped.remove(claim);
        lastUsed = System.nanoTime();
    }

    void opened(LeaseInfo info, long sentAt) {
        if (isOver()) {
            return;
        }
        id = info.lease();
        deadline = deadlineOf(sentAt, info.validForMs());
        lastUsed = System.nanoTime();
        if (Nanos.passed(deadline)) {
            end(LossReason.EXPIRED);
            return;
        }
        for (Acquisition acquisition : takeAwaitingOpen()) {
            claim(acquisition, false);
        }
        engine.guard.afterwards(Background.daemon("events", new LeaseEvents(this, id))::start);
        review();
    }

    void couldNotOpen(HoldfastException failure) {
        takeAwaitingOpen().forEach(acquisition -> acquisition.fail(failure));
        end(LossReason.EXPIRED);
    }

    private List<Acquisition> takeAwaitingOpen() {
        List<Acquisition> taken = new ArrayList<>(awaitingOpen);
        awaitingOpen.clear();
        taken.removeIf(Acquisition::isSettled);
        return taken;
    }

    /**
     * Applies a renewal. One that overlapped the last may be the older of the two at the service. Then its caps hold
     * only up to its own deadline, so it is of use only if that is the later one.
     */
    void renewed(LeaseInfo info, long sentAt, long wallClockLeadThen) {
        checkDeadlines();
        long promised = deadlineOf(sentAt, info.validForMs());
        if (isOver() || (sentAt - renewedAt < 0 && promised - deadline <= 0)) {
            return;
        }
        renewedAt = System.nanoTime();
        capped.forEach(claim -> claim.cap(null));
        capped.clear();
        for (LeaseInfo.Uncovered uncovered : info.uncovered()) {
            Claim claim = claims.get(uncovered.claimId());
            if (claim != null && uncovered.reason().equals("evicted")) {
                claim.lose(LossReason.EVICTED);
            } else if (claim != null) {
                capped.add(claim);
                claim.cap(deadlineOf(sentAt, uncovered.validForMs()));
            }
        }
        wallClockLead = wallClockLeadThen;
        deadline = Nanos.later(deadline, promised);
        review();
    }

    /** The margin covers clocks that run at different rates, and gives a holder time to stop. */
    private long deadlineOf(long sentAt, long validForMs) {
        return sentAt + validForMs * Nanos.MILLISECOND - length / 10;
    }

    /** Loses whatever is past its deadline. */
    void checkDeadlines() {
        if (id == null || isOver()) {
            return;
        }
        // The monotonic clock may stand still while the machine is suspended. The wall clock can only bring the end
        // closer.
        long suspended = Math.max(0, engine.settings.wallClockLead() - wallClockLead);
        if (Nanos.passed(deadline - suspended)) {
            end(LossReason.EXPIRED);
        } else if (!capped.isEmpty()) {
            List<Claim> due = capped.stream()
                    .filter(claim -> Nanos.passed(claim.deadline()))
                    .toList();
            due.forEach(capped::remove);
            due.forEach(claim -> claim.lose(LossReason.CAPPED));
        }
    }

    /** Does all that is driven by time, and arranges to be called again, at the next deadline at the latest. */
    private void review() {
        checkDeadlines();
        cache.releaseStale();
        engine.guard.afterwards(Background::callHelp);
        for (Claim claim : List.copyOf(pending)) {
            claim.asking.review(hearing == Hearing.YES);
        }
        if (alarm != null) {
            alarm.cancel(false);
        }
        if (!isOver()) {
            long next = Nanos.earlier(deadline, System.nanoTime() + REVIEW_EVERY);
            for (Claim claim : capped) {
                next = Nanos.earlier(next, claim.deadline());
            }
            alarm = engine.guard.at(next, this::review);
        }
    }

    void onEvent(String name, JsonObject event) {
        if (isOver()) {
            return;
        }
        Claim claim = claims.get(event.optionalString("claimId"));
        switch (name) {
            case "granted", "recalled" -> {
                if (claim != null) {
                    rollCall.named(claim, event.string("lock"));
                    claim.onEvent(event, name.equals("recalled"));
                } else {
                    Release.ofOrphan(this, SequencerInfo.read(event));
                }
            }
            case "lost" -> {
                if (claim != null) {
                    claim.onLost(event);
                }
            }
            case "expiring" -> renewNow();
            default -> {}
        }
    }

    void streamOpening() {
        rollCall.begin(claims.values());
    }

    void streamReady() {
        hearing = Hearing.YES;
        rollCall.finish().forEach(claim -> claim.lose(LossReason.REVOKED));
        // A wait that ended while no stream was open has left no event.
        List.copyOf(pending).forEach(claim -> claim.asking.ask());
    }

    void streamBroken() {
        hearing = Hearing.CUT_OFF;
        cache.releaseAll();
    }

    /** Ends a lease that has carried nothing for its whole length, so that an idle client costs the service nothing. */
    void retireIfUnused() {
        if (!isOver() && claims.isEmpty() && Nanos.passed(lastUsed + length)) {
            end(LossReason.REVOKED);
            engine.guard.inBackground(this::delete);
        }
    }

    void end(LossReason reason) {
        if (isOver()) {
            return;
        }
        ending = reason;
        keeper.stop();
        // Waiters first and in order, so that they keep that order on the next lease.
        List.copyOf(pending).forEach(claim -> claim.lose(reason));
        List.copyOf(claims.values()).forEach(claim -> claim.lose(reason));
        takeAwaitingOpen().forEach(Acquisition::startAgain);
    }

    /** Tells the service, outside the guard, that a lease which is over here need not wait to expire. */
    void delete() {
        if (id != null) {
            keeper.delete(id);
        }
    }
}
