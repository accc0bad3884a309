package dev.holdfast.faults.fault;

import java.util.Locale;

/** Every kind of fault. Each undoes itself before it returns, but for a killed node, which the stage revives. */
public enum Fault {
    FREEZE_NODE,
    KILL_CLIENT,
    FREEZE_CLIENT,
    SKEW_CLOCK,
    STOP_DATABASE,
    FAIL_OVER,
    SLOW_STANDBY,
    STALL_RENEWALS,
    END_SESSIONS,
    LOCK_ROWS,
    DROP_REPLIES,
    CUT_CONNECTIONS,
    DELAY_TRAFFIC,
    DUPLICATE_REQUESTS,
    SILENCE_NODE,
    SILENCE_DATABASE_LINK,
    KILL_NODE,
    ROLLING_RESTART;

    public static Fault named(String name) {
        return valueOf(name.strip().toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    /** Whether it costs a node's start. */
    boolean isCostly() {
        return this == KILL_NODE || this == ROLLING_RESTART;
    }

    /** Returns what it did. */
    String inject(Stage stage) throws InterruptedException {
        return switch (this) {
            case FREEZE_NODE -> ProcessFaults.freezeNode(stage);
            case KILL_NODE -> ProcessFaults.killNode(stage);
            case ROLLING_RESTART -> ProcessFaults.rollingRestart(stage);
            case KILL_CLIENT -> ProcessFaults.killClient(stage);
            case FREEZE_CLIENT -> ProcessFaults.freezeClient(stage);
            case SKEW_CLOCK -> ProcessFaults.skewClock(stage);
            case STOP_DATABASE -> DatabaseFaults.stop(stage);
            case FAIL_OVER -> DatabaseFaults.failOver(stage);
            case SLOW_STANDBY -> DatabaseFaults.slowStandby(stage);
            case STALL_RENEWALS -> DatabaseFaults.stallRenewals(stage);
            case END_SESSIONS -> DatabaseFaults.endSessions(stage);
            case LOCK_ROWS -> DatabaseFaults.lockRows(stage);
            case DROP_REPLIES -> NetworkFaults.dropReplies(stage);
            case CUT_CONNECTIONS -> NetworkFaults.cutConnections(stage);
            case DELAY_TRAFFIC -> NetworkFaults.delay(stage);
            case DUPLICATE_REQUESTS -> NetworkFaults.duplicate(stage);
            case SILENCE_NODE -> NetworkFaults.silenceNode(stage);
            case SILENCE_DATABASE_LINK -> NetworkFaults.silenceDatabaseLink(stage);
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
