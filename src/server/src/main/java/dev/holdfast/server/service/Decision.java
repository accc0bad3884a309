package dev.holdfast.server.service;

import dev.holdfast.core.Changes;
import dev.holdfast.core.Outcome;
import dev.holdfast.core.Rules;
import dev.holdfast.core.Step;
import dev.holdfast.server.store.Loaded;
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

    /** Runs those jobs that the state covers. */
    static Decision of(Rules rules, Loaded state, List<Job> batch, News news) {
        Step step = new Step(rules, state.now(), state.leases());
        state.locks()
                .forEach((name, stored) ->
                        step.open(stored.lock(), state.guarded().contains(name)));
        List<Job> jobs = new ArrayList<>(batch.size());
        List<Outcome> outcomes = new ArrayList<>(batch.size());
        for (Job job : batch) {
            if (state.covers(job.command)) {
                jobs.add(job);
                outcomes.add(step.run(job.command));
            }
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
