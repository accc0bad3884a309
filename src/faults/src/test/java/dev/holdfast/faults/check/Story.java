package dev.holdfast.faults.check;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.holdfast.faults.history.Attempt;
import dev.holdfast.faults.history.Disturbance;
import dev.holdfast.faults.history.History;
import dev.holdfast.faults.history.Op;
import dev.holdfast.faults.history.Outcome;
import java.util.List;
import java.util.function.UnaryOperator;

/** A history of one lock, written out in milliseconds. Each call takes one, unless it says otherwise. */
final class Story {
    final History history = new History(0);
    private final String lock;
    private long claims;

    Story(String lock) {
        this.lock = lock;
    }

    Claim claim(long sequencer, long fence) {
        return new Claim(++claims, sequencer, fence);
    }

    void fault(long from, long to) {
        history.add(new Disturbance("freeze-node", "", MILLISECONDS.toNanos(from), MILLISECONDS.toNanos(to)));
    }

    List<Violation> violations() {
        return Checker.check(history);
    }

    List<Violation.Kind> kinds() {
        return violations().stream().map(Violation::kind).distinct().toList();
    }

    final class Claim {
        private final long id;
        private final long sequencer;
        private final long fence;
        private boolean shared;
        private boolean cached;

        private Claim(long id, long sequencer, long fence) {
            this.id = id;
            this.sequencer = sequencer;
            this.fence = fence;
        }

        Claim shared() {
            shared = true;
            return this;
        }

        Claim cached() {
            cached = true;
            return this;
        }

        Claim granted(long at, long validFor) {
            return call(Op.ACQUIRE, at, at + 1, Outcome.OK, call -> call.validFor(validFor));
        }

        Claim renewed(long at, long validFor) {
            return call(Op.KEEP_ALIVE, at, at + 1, Outcome.OK, call -> call.validFor(validFor));
        }

        Claim released(long at) {
            return call(Op.RELEASE, at, Outcome.OK);
        }

        Claim call(Op op, long at, Outcome outcome) {
            return call(op, at, at + 1, outcome, call -> call);
        }

        Claim call(Op op, long from, long to, Outcome outcome, UnaryOperator<Attempt> more) {
            Attempt attempt = new Attempt("caller-" + id, op, lock, id, MILLISECONDS.toNanos(from))
                    .about(sequencer, fence)
                    .shared(shared)
                    .cached(cached);
            history.add(more.apply(attempt).end(outcome, MILLISECONDS.toNanos(to)));
            return this;
        }
    }
}
