package dev.holdfast.acceptance.site;

import static dev.holdfast.testkit.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.acceptance.rest.Caller;
import dev.holdfast.launcher.Database;
import dev.holdfast.launcher.PrivateFiles;
import dev.holdfast.testkit.Node;
import dev.holdfast.testkit.Programs;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Server;
import dev.holdfast.testkit.Site;
import dev.holdfast.testkit.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Takes some locks, ends the node and PostgreSQL with SIGKILL, starts both again, and looks at what is left. The service
 * runs as an ordinary role, in a database whose own default is not to wait for the disk.
 */
class CrashIT {
    private static final long HOUR_MS = 3_600_000;

    private static Site site;
    private static Caller alice;
    private static Caller bob;
    private static Reply lastHold;
    private static Reply firstPlace;
    private static Reply secondPlace;
    private static Reply released;
    private static Reply cappedHold;
    private static Reply recalledHold;
    private static Reply expiredHold;
    private static String lease;
    private static Reply leasedHold;
    private static Reply whileDatabaseWasDown;

    @BeforeAll
    static void crash() {
        site = Site.start();
        Node node = site.node(Server.underTest())
                .env(carelessDatabase().environment())
                .start();
        alice = new Caller("alice", node.rest("alice"));
        bob = new Caller("bob", node.rest("bob"));
        takeLocks();
        site.killDatabase();
        node.kill();

        whileDatabaseWasDown = node.launch().awaitDeployedButNotReady();
        site.startDatabase();
        node.awaitReady();
    }

    private static Database carelessDatabase() {
        try (Sql sql = new Sql(site.database())) {
            sql.run("CREATE ROLE service LOGIN PASSWORD 'service-password'");
            sql.run("CREATE DATABASE careless OWNER service");
            sql.run("ALTER DATABASE careless SET synchronous_commit = off");
            // So that a commit which did not wait is still only in memory at the crash.
            sql.run("ALTER SYSTEM SET wal_writer_delay = '10s'");
            sql.run("SELECT pg_reload_conf()");
        }
        return new Database(site.postgres().database("careless").url(), "service", "service-password");
    }

    private static void takeLocks() {
        firstPlace = alice.enqueue("line", "ttlMs", HOUR_MS);
        secondPlace = bob.enqueue("line", "ttlMs", HOUR_MS);
        lease = alice.newLease(HOUR_MS);
        leasedHold = alice.hold("leased", "lease", lease);
        alice.finish(alice.hold("nightly", "minHoldMs", HOUR_MS));
        alice.create("delayed", "lockDelayMs", HOUR_MS);
        alice.hold("delayed", "ttlMs", 1_000);
        expiredHold = alice.hold("expired", "ttlMs", 1_000);
        alice.create("capped", "maxHoldMs", HOUR_MS);
        cappedHold = alice.hold("capped", "ttlMs", HOUR_MS / 2);
        alice.create("recalled", "recallGraceMs", HOUR_MS);
        recalledHold = alice.hold("recalled", "ttlMs", HOUR_MS / 2);
        bob.enqueue("recalled", "ttlMs", HOUR_MS);
        released = alice.hold("released", "ttlMs", HOUR_MS);
        alice.finish(released);
        lastHold = alice.hold("last", "ttlMs", HOUR_MS);
    }

    @AfterAll
    static void stop() {
        site.close();
    }

    @Test
    void g3TheHoldThatWasAnsweredLastSurvivesWithItsToken() {
        assertThat(bob.whyBusy("last")).isEqualTo("held");
        assertThat(alice.keepAlive(lastHold.token()).expect(200).fence()).isEqualTo(lastHold.fence());
        alice.finish(lastHold);
        assertThat(bob.hold("last").fence()).isGreaterThan(lastHold.fence());
    }

    @Test
    void g4TheLineKeepsItsOrder() {
        bob.lockWith(secondPlace.token()).expect(409, "busy");
        alice.finish(alice.lockWith(firstPlace.token()));
        bob.lockWith(secondPlace.token()).expect(200);
    }

    @Test
    void g6WhatHadEndedOrEndedMeanwhileStaysEnded() {
        alice.keepAlive(released.token()).expect(410, "ended");
        alice.keepAlive(expiredHold.token()).expect(410, "ended");
        assertThat(bob.hold("released").fence()).isGreaterThan(released.fence());
    }

    @Test
    void aSharedLeaseSurvives() {
        alice.renewLease(lease).expect(200);
        alice.validate(leasedHold.token(), "leased").expect(200);
    }

    @Test
    void theTimeRulesSurvive() {
        assertThat(bob.whyBusy("nightly")).isEqualTo("delayed");
        assertThat(bob.whyBusy("delayed")).isEqualTo("delayed");
        assertThat(alice.keepAlive(cappedHold.token(), "ttlMs", 2 * HOUR_MS).time("expiresAt"))
                .isEqualTo(alice.holderOf("capped").since().plusMillis(HOUR_MS));
        Instant recalledAt = alice.inspect("recalled").queue().get(0).since();
        assertThat(alice.keepAlive(recalledHold.token(), "ttlMs", 2 * HOUR_MS).time("expiresAt"))
                .isEqualTo(recalledAt.plusMillis(HOUR_MS));
    }

    @Test
    void aNodeThatStartsBeforeItsDatabaseSaysSoAndThenServes() {
        assertThat(whileDatabaseWasDown.expect(503, "unavailable").header("Retry-After"))
                .matches("\\d+");
        alice.hold("new");
    }

    @Test
    void g2FencesRiseThroughARestoreFromBackupUnderARunningNode() throws IOException {
        alice.finish(alice.hold("restored"));
        Path data = site.postgres().dataDirectory();
        Path backup = site.directory().resolve("backup");
        site.postgres().close();
        Programs.run("cp", "-Rp", data.toString(), backup.toString());
        site.startDatabase();
        Reply forgotten = holdOnceReconnected("restored", "before");

        site.postgres().close();
        PrivateFiles.deleteTree(data);
        Files.move(backup, data);
        site.startDatabase();

        Reply current = holdOnceReconnected("restored", "after");
        assertThat(current.fence()).isGreaterThan(forgotten.fence());
        eventually().until(() -> alice.release(forgotten.token()).status() != 503);
        alice.release(forgotten.token()).expect(410, "ended");
        alice.validate(current.token(), "restored").expect(200);
    }

    private static Reply holdOnceReconnected(String lock, String claimId) {
        return eventually()
                .until(() -> alice.acquire(lock, "claimId", claimId), reply -> reply.status() != 503)
                .expect(200);
    }
}
