package dev.holdfast.faults.fault;

import dev.holdfast.faults.cluster.ReplicatedPostgres;
import dev.holdfast.faults.history.Family;
import dev.holdfast.testkit.Sql;
import java.time.Duration;

/** Faults of PostgreSQL, and things that its administrators do. */
final class DatabaseFaults {
    private DatabaseFaults() {}

    static String stop(Stage stage) {
        stage.postgres().stopPrimary();
        stage.postgres().startPrimary();
        return "immediate stop and recovery";
    }

    /** At the worst moment: the primary shows commits that the standby will never get. */
    static String failOver(Stage stage) throws InterruptedException {
        ReplicatedPostgres postgres = stage.postgres();
        postgres.replication().goSilent();
        stage.last(100, 300);
        int cancelled = postgres.cancelWaitingCommits();
        stage.last(100, 300);
        postgres.failOver();
        return "after cancelling " + cancelled + " commits that waited for the standby";
    }

    /** Keeps every transaction uncommitted for long enough for others to race with it. */
    static String slowStandby(Stage stage) throws InterruptedException {
        int delayMs = stage.random().nextInt(20, 100);
        stage.postgres().replication().delayReplies(any -> true, Duration.ofMillis(delayMs));
        try {
            return "by " + delayMs + " ms for " + stage.last(1_500, 2_500) + " ms";
        } finally {
            stage.postgres().replication().heal();
        }
    }

    /**
     * Stalls a lease's last-moment renewal between its write and its commit, until after the old expiry. A slow standby
     * would also slow the node that must find the lease expired meanwhile.
     */
    static String stallRenewals(Stage stage) throws InterruptedException {
        stage.postgres().sql("""
                CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS $$
                BEGIN
                    PERFORM pg_sleep_until(OLD.expires_at + interval '600 ms');
                    RETURN NULL;
                END $$;
                CREATE TRIGGER stall AFTER UPDATE ON holdfast.lease FOR EACH ROW
                WHEN (NEW.expires_at > OLD.expires_at AND OLD.expires_at < clock_timestamp() + interval '300 ms')
                EXECUTE FUNCTION stall()""");
        try {
            return "for " + stage.last(1_500, 2_500) + " ms";
        } finally {
            stage.postgres().sql("DROP FUNCTION stall CASCADE");
        }
    }

    static String endSessions(Stage stage) {
        String end = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name LIKE 'holdfast%'";
        return stage.postgres().sql(end).size() + " of the nodes' sessions";
    }

    static String lockRows(Stage stage) throws InterruptedException {
        String lock = Family.PLAIN.any(stage.random());
        try (Sql dba = new Sql(stage.postgres().primary().database())) {
            dba.run("BEGIN");
            dba.run("SELECT 1 FROM holdfast.lock WHERE name = ? FOR UPDATE", lock);
            return lock + " for " + stage.last(500, 2_000) + " ms";
        }
    }
}
