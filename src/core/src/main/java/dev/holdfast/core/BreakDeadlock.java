package dev.holdfast.core;

/** Ends the victim of a deadlock, if it is still waiting. */
public final class BreakDeadlock extends Action.OnLock {
    private final Deadlocks.Deadlock deadlock;

    public BreakDeadlock(Deadlocks.Deadlock deadlock) {
        super(deadlock.cycle().get(0).lock());
        this.deadlock = deadlock;
    }

    @Override
    Outcome apply(Desk desk) {
        Sequencer victim = desk.line.find(deadlock.victim().number());
        if (victim != null && victim.id() == deadlock.victim().id() && victim.asking()) {
            desk.end(victim, Ending.DEADLOCK, desk.now, deadlock.cycle());
        }
        return Outcome.DONE;
    }
}
