package dev.holdfast.bench.probes;

import java.util.Locale;
import java.util.Map;

/** The probes, in the order in which they run: those that leave the database large come last. */
public enum Probe {
    REST_RATE,
    CALLS,
    TAKEOVER,
    PARKED,
    CACHED,
    RECALL,
    ONE_LEASE,
    RUN,
    LONG_LINE,
    READERS,
    SEVERAL_LOCKS,
    DEADLOCK,
    OLD_SNAPSHOT,
    SOAK,
    FIRST_CALL,
    TWO_NODES,
    HEAP,
    MILLION,
    SCALE;

    /** The setting that keeps a server from pruning what {@link #SCALE} seeds. */
    public static final Map<String, String> ROOM_FOR_HISTORY =
            Map.of("HOLDFAST_HISTORY_ROWS", Long.toString(2L * Scale.HISTORY_ROWS));

    void run(Lab lab, Findings findings) throws Exception {
        switch (this) {
            case REST_RATE -> Rates.rest(lab, findings);
            case CALLS -> Rates.calls(lab, findings);
            case TAKEOVER -> Delays.takeover(lab, findings);
            case PARKED -> Capacity.parked(lab, findings);
            case CACHED -> Delays.cached(lab, findings);
            case RECALL -> Delays.recall(lab, findings);
            case ONE_LEASE -> Capacity.oneLease(lab, findings);
            case RUN -> Delays.run(lab, findings);
            case LONG_LINE -> Rates.longLine(lab, findings);
            case READERS -> Growth.readers(lab, findings);
            case SEVERAL_LOCKS -> Growth.severalLocks(lab, findings);
            case DEADLOCK -> Growth.deadlock(lab, findings);
            case OLD_SNAPSHOT -> OldSnapshot.probe(lab, findings);
            case SOAK -> Soak.probe(lab, findings);
            case FIRST_CALL -> Delays.firstCall(lab, findings);
            case TWO_NODES -> Rates.twoNodes(lab, findings);
            case HEAP -> Capacity.heap(lab, findings);
            case MILLION -> Rates.million(lab, findings);
            case SCALE -> Scale.probe(lab, findings);
        }
    }

    boolean usesSecondNode() {
        return this == FIRST_CALL || this == TWO_NODES || this == HEAP;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
