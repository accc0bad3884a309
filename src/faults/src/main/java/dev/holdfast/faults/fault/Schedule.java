package dev.holdfast.faults.fault;

import dev.holdfast.faults.history.Disturbance;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;

/** Deals faults in rounds: each cheap kind once, shuffled, and then one that restarts nodes. */
public final class Schedule {
    /** A rolling restart takes as long as a whole round of the others. */
    private static final int ROUNDS_PER_ROLLING_RESTART = 3;

    private final Stage stage;
    private final List<Fault> kinds;
    private final int calmMs;
    private final Queue<Fault> round = new ArrayDeque<>();
    private int rounds;

    /** @param calmMs the mean time between faults */
    public Schedule(Stage stage, List<Fault> kinds, int calmMs) {
        this.stage = stage;
        this.kinds = kinds;
        this.calmMs = calmMs;
    }

    /** Lets some calm pass, and injects the next fault. */
    public Disturbance next() throws InterruptedException {
        if (round.isEmpty()) {
            deal();
        }
        Fault fault = round.remove();
        if (fault.isCostly()) {
            stage.awaitAllNodes();
        } else {
            stage.reviveInBackground();
        }
        stage.last(calmMs / 2, calmMs * 3 / 2 + 1);
        long start = System.nanoTime();
        String detail = fault.inject(stage);
        return new Disturbance(fault.toString(), detail, start, System.nanoTime());
    }

    private void deal() {
        List<Fault> cheap = new ArrayList<>(kinds);
        cheap.removeIf(Fault::isCostly);
        Collections.shuffle(cheap, stage.random());
        round.addAll(cheap);
        boolean rollingIsDue = ++rounds % ROUNDS_PER_ROLLING_RESTART == 2 || !kinds.contains(Fault.KILL_NODE);
        if (rollingIsDue && kinds.contains(Fault.ROLLING_RESTART)) {
            round.add(Fault.ROLLING_RESTART);
        } else if (kinds.contains(Fault.KILL_NODE)) {
            round.add(Fault.KILL_NODE);
        }
    }
}
