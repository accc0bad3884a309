package dev.holdfast.server.service;

import dev.holdfast.core.Lease;
import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.ProblemException;
import dev.holdfast.server.auth.Caller;
import dev.holdfast.server.store.LeaseStore;
import jakarta.annotation.PostConstruct;
import jakarta.ejb.ConcurrencyManagement;
import jakarta.ejb.ConcurrencyManagementType;
import jakarta.ejb.DependsOn;
import jakarta.ejb.EJB;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Shared leases. These calls bypass the committer's queue, so that no burst of other work delays a renewal. */
@Singleton
@Startup
@DependsOn("Node")
@ConcurrencyManagement(ConcurrencyManagementType.BEAN)
@TransactionManagement(TransactionManagementType.BEAN)
public class LeaseService {
    private static final int MAX_PER_CLIENT = 10_000;
    /** A locked row is tried again after 1, 2, 4 and so on milliseconds: for about a second in all. */
    private static final int TRIES = 10;

    @EJB
    private Node node;

    private Dispatch dispatch;
    private LeaseStore store;
    private SideQueues sideQueues;

    @PostConstruct
    void start() {
        dispatch = node.engine().dispatch;
        store = node.engine().leases;
        sideQueues = node.engine().sideQueues;
    }

    public CompletableFuture<LeaseStore.Renewed> create(Caller caller, long ttlMs) {
        return sideQueues.newLeases.run(onCallersThread -> insert(caller, ttlMs));
    }

    private LeaseStore.Renewed insert(Caller caller, long ttlMs) {
        LeaseStore.Renewed created = store.create(caller.clientId(), ttlMs, MAX_PER_CLIENT)
                .orElseThrow(() ->
                        new ProblemException(ErrorCode.OVERLOADED, "This client has " + MAX_PER_CLIENT + " leases"));
        dispatch.memory.put(created.lease());
        return created;
    }

    public LeaseStore.Renewed renew(Caller caller, long lease) {
        return change(caller, lease, false);
    }

    public void delete(Caller caller, long lease) {
        change(caller, lease, true);
        // Its sequencers have ended with it. This only hands their locks on sooner than the timer would.
        dispatch.threads.soon(() -> dispatch.streams.finish(lease));
    }

    public void follow(long id, Subscriber.OfLease subscriber) {
        sideQueues.newStreams.requireRoom();
        Lease lease = store.read(id).filter(Lease::live).orElseThrow(LeaseService::ended);
        if (!lease.clientId().equals(subscriber.caller().clientId())) {
            throw wrongClient();
        }
        dispatch.memory.put(lease);
        dispatch.streams.open(id, subscriber, sideQueues.newStreams);
    }

    private LeaseStore.Renewed change(Caller caller, long lease, boolean deleting) {
        for (int tries = 0; tries < TRIES; tries++) {
            LeaseStore.Change change = store.change(lease, caller.clientId(), deleting);
            LeaseStore.Renewed done = change.done();
            if (done != null) {
                dispatch.memory.put(done.lease());
                return done;
            }
            switch (change.outcome()) {
                case "ended" -> throw ended();
                case "wrong-client" -> throw wrongClient();
                default -> LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1L << tries));
            }
        }
        throw new ProblemException(ErrorCode.UNAVAILABLE, "The lease's row stayed locked by someone else");
    }

    private static ProblemException ended() {
        return new ProblemException(ErrorCode.ENDED, "The lease has ended; take a new one");
    }

    private static ProblemException wrongClient() {
        return new ProblemException(ErrorCode.WRONG_CLIENT, "The lease belongs to another client");
    }
}
