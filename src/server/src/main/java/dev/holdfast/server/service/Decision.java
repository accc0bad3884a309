package dev.holdfast.server.service;

import dev.holdfast.core.Changes;
import dev.holdfast.core.Outcome;
import dev.holdfast.core.Rules;
import dev.holdfast.core.Step;
import dev.holdfast.server.store.LockingTransaction;
import dev.holdfast.server.store.StepWrite;
import dev.holdfast.server.store.StoredLock;
import java.util.ArrayList;
import java.util.List;

/** What the rules made of a batch, not yet committed. The short cut and the locked path both decide through this. */
record Decision(List<Job> jobs, List<Outcome> outcomes, List<Touched> locks, StepWrite write) {

    /** A lock, and what happened to it. */
    record Touched(StoredLock stored, Changes changes) {
        String name() {
            return stored.lock().name();
        }
    }

    static Decision of(Rules rules, LockingTransaction.Loaded state, List<Job> jobs, News news) {
        Step step = new Step(rules, state.now(), state.leases());
        state.locks()
                .forEach((name, stored) ->
                        step.open(stored.lock(), state.guarded().contains(name)));
        List<Outcome> outcomes = new ArrayList<>(jobs.size());
        for (Job job : jobs) {
            outcomes.add(step.run(job.command));
        }
        StepWrite write = new StepWrite(state.now(), state.fenceFloor(), state.leases());
        List<Touched> locks = new ArrayList<>(state.locks().size());
        state.locks().forEach((name, stored) -> {
            Changes changes = step.close(name);
            write.add(stored, changes);
            news.addHints(write, stored.lock(), changes, state.now());
            locks.add(new Touched(stored, changes));
        });
        return new Decision(jobs, outcomes, locks, write);
    }
}
