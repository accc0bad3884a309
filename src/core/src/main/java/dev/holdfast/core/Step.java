package dev.holdfast.core;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The one way into the rules: commands that run in order, at one instant, to be committed together. */
public final class Step {
    private final Rules rules;
    private final long now;
    private final Map<Long, Lease> leases;
    private final Map<String, Desk> desks = new HashMap<>();

    /**
     * Starts a step.
     *
     * @param leases every lease that the locks and commands name; one that is live must expire after {@code now}
     */
    public Step(Rules rules, long now, Map<Long, Lease> leases) {
        this.rules = rules;
        this.now = now;
        this.leases = leases;
    }

    /**
     * Brings a lock into the step: ends what has expired, and grants what can be granted.
     *
     * @param guarded whether a user's transaction relies on the present grant, so that no other may be made
     */
    public void open(Lock lock, boolean guarded) {
        Desk desk = new Desk(this, lock, guarded);
        desks.put(lock.name(), desk);
        desk.settle();
    }

    /** Runs a command, all of whose locks are open. A release and the grant that it allows are one change. */
    public Outcome run(Command command) {
        List<Desk> own = new ArrayList<>(command.locks().size());
        for (String name : command.locks()) {
            own.add(desk(name));
        }
        Outcome outcome = ((Action) command).apply(own);
        for (Desk desk : own) {
            desk.settle();
            desk.answered(0);
        }
        return outcome;
    }

    /** What the step did to a lock. Call it once, after the last command. */
    public Changes close(String name) {
        return desk(name).close();
    }

    public long now() {
        return now;
    }

    Rules rules() {
        return rules;
    }

    Lease lease(long id) {
        Lease lease = leases.get(id);
        if (lease == null || (lease.live() && lease.expiresAt() <= now)) {
            throw new IllegalStateException("The store has not decided whether lease " + id + " lives");
        }
        return lease;
    }

    private Desk desk(String name) {
        Desk desk = desks.get(name);
        if (desk == null) {
            throw new IllegalStateException("A command names a lock that is not open");
        }
        return desk;
    }
}
