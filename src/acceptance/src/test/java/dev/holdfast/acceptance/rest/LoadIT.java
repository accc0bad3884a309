package dev.holdfast.acceptance.rest;

import static dev.holdfast.testkit.Rest.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.testkit.Programs;
import dev.holdfast.testkit.Project;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Rest;
import dev.holdfast.testkit.Sql;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Many callers, locks or waiters at once. It runs alone, so that it does not starve tests with short leases. */
@Isolated
class LoadIT extends RestTest {
    private static final int CALLERS = 200;

    @Test
    void twoHundredCallersOnOneLock() throws Exception {
        Resource resource = new Resource();
        inParallel(CALLERS, number -> {
            for (int round = 0; round < 2; round++) {
                Reply hold = alice.holdWhenFree(lock);
                resource.use(alice, hold);
                alice.finish(hold);
            }
        });
        assertThat(resource.uses()).isEqualTo(2 * CALLERS);
    }

    @Test
    @Tag("long")
    void twoHundredCallersOnTenThousandLocks() throws Exception {
        List<Resource> resources = Stream.generate(Resource::new).limit(10_000).toList();
        int each = resources.size() / CALLERS;
        inParallel(CALLERS, number -> {
            for (int step = 0; step < each; step++) {
                useLock(resources, number * each + step);
                if (step % 10 == 0) {
                    // Groups of twenty callers also meet on the lock that their first one is at.
                    useLock(resources, number / 20 * 20 * each + step);
                }
            }
        });
        assertThat(resources).allMatch(resource -> resource.uses() > 0);
        assertThat(alice.rest().get("locks", "prefix", lock, "state", "locked").objects("locks"))
                .isEmpty();
    }

    private void useLock(List<Resource> resources, int index) {
        Reply hold = alice.holdWhenFree(lock + "/" + index);
        if (index % 10 == 0) {
            resources.get(index).use(alice, hold);
        } else {
            resources.get(index).use(hold, Thread::yield);
        }
        alice.finish(hold);
    }

    /** The race that this looks for came once in some thousands of streams; {@code -Dstreams=20000} is the full check. */
    @Test
    void abandonedStreamsDoNotDisturbOtherCalls() throws Exception {
        int locks = 8;
        int streamsEach = Integer.getInteger("streams", 2_000) / locks;
        CountDownLatch watching = new CountDownLatch(locks);
        inParallel(8 * locks, number -> {
            String name = lock + "/" + number % locks;
            if (number < locks) {
                String watcher = bearer("watcher-" + number);
                try {
                    IntStream.range(0, streamsEach).forEach(i -> abandonWatchOf(name, watcher));
                } finally {
                    watching.countDown();
                }
            }
            while (watching.getCount() > 0) {
                Reply hold = alice.holdWhenFree(name);
                assertThat(hold.string("lock")).isEqualTo(name);
                alice.finish(hold);
            }
        });
    }

    /** Resets the connection after two events, so that the server's next write fails. */
    private static void abandonWatchOf(String name, String bearer) {
        try (Socket socket = new Socket(url().getHost(), url().getPort())) {
            socket.setSoTimeout(20_000);
            socket.setSoLinger(true, 0);
            String request = "GET /v1/" + Rest.query("watch", "name", name) + " HTTP/1.1\r\nHost: localhost\r\n"
                    + "Authorization: Bearer " + bearer + "\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(UTF_8));
            BufferedReader lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            assertThat(lines.readLine()).startsWith("HTTP/1.1 200");
            assertThat(lines.lines().filter(line -> line.startsWith("data:")).limit(2))
                    .hasSize(2);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** {@code -Dwaiters=5000} makes this the full-size check. */
    @Test
    void parkedWaitersHoldNoThreadAndNoTransaction() {
        int count = Integer.getInteger("waiters", 1_000);
        Reply hold = alice.hold(lock, "ttlMs", 600_000);
        String lease = bob.newLease(600_000);
        long threadsBefore = serverThreads();

        List<CompletableFuture<Reply>> waiters = new ArrayList<>();
        try (Sql sql = sql()) {
            while (waiters.size() < count) {
                for (int i = 0; i < 50; i++) {
                    waiters.add(bob.rest().postAsync("acquire", "lock", lock, "lease", lease, "waitMs", 110_000));
                }
                eventually()
                        .until(() -> sql.number("SELECT count(*) FROM holdfast.waiters WHERE lock_name = ?", lock)
                                == waiters.size());
            }
            long threadsAfter = serverThreads();
            System.out.printf("%d threads before, %d with %d parked waiters%n", threadsBefore, threadsAfter, count);
            // The server's own pools may still grow to their fixed sizes.
            assertThat(threadsAfter - threadsBefore).isLessThan(64);
            eventually()
                    .until(() -> sql.number("SELECT count(xact_start) FROM pg_stat_activity"
                                    + " WHERE application_name = 'holdfast'")
                            == 0);
        }
        assertThat(waiters).noneMatch(CompletableFuture::isDone);
        bob.rest().delete("leases/" + lease).expect(204);
        waiters.forEach(waiter -> waiter.join().expect(410, "ended"));
        alice.finish(hold);
    }

    private static long serverThreads() {
        String dump =
                Programs.run(Project.jdkTool("jcmd"), Long.toString(service().pid()), "Thread.print");
        long threads = dump.lines().filter(line -> line.startsWith("\"")).count();
        assertThat(threads).as("threads in the dump").isGreaterThan(10);
        return threads;
    }

    @Test
    void g9AFullLineIsRefusedAndStallsNoOtherLock() {
        String lease = alice.newLease(600_000);
        Reply head = alice.enqueue(lock);
        Object[] calls = Collections.nCopies(1_000, json("call", "sequencers", "lock", lock, "lease", lease))
                .toArray();
        List<Long> statuses = new ArrayList<>();
        for (int batch = 0; batch < 10; batch++) {
            alice.batch(calls).objects("results").forEach(result -> statuses.add(result.number("status")));
        }
        assertThat(statuses.subList(0, 9_999)).containsOnly(201L);
        assertThat(statuses.get(9_999)).isEqualTo(429);
        assertThat(bob.acquire(lock, "waitMs", 1_000).expect(429, "overloaded").header("Retry-After"))
                .matches("\\d+");

        bob.finish(bob.hold(uniqueName()));
        alice.finish(alice.lockWith(head.token()));
        bob.enqueue(lock);
        alice.rest().delete("leases/" + lease).expect(204);
        assertThat(bob.inspect(lock).queue()).hasSize(1);
    }

    @Test
    void renewingALeaseWithThousandsOfLocksWritesNoLockRow() {
        String lease = alice.newLease(LONG_MS);
        for (int batch = 0; batch < 2; batch++) {
            String prefix = lock + "/" + batch + "/";
            Object[] calls = IntStream.range(0, 1_000)
                    .mapToObj(i -> json("call", "acquire", "lock", prefix + i, "lease", lease))
                    .toArray();
            assertThat(alice.batch(calls).objects("results")).allMatch(result -> result.number("status") == 200);
        }
        try (Sql sql = sql()) {
            String rowVersions = "SELECT xmin FROM holdfast.lock WHERE starts_with(name, ?) ORDER BY name";
            List<String> before = sql.column(rowVersions, lock);
            Reply renewal = alice.renewLease(lease).expect(200);
            assertThat(sql.column(rowVersions, lock)).hasSize(2_000).isEqualTo(before);
            assertThat(alice.holderOf(lock + "/1/999").expiresAt()).isEqualTo(renewal.time("expiresAt"));
        }
        alice.rest().delete("leases/" + lease).expect(204);
    }
}
