package dev.holdfast.acceptance.client;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.acceptance.ServiceTest;
import dev.holdfast.client.Hold;
import dev.holdfast.client.LockClient;
import dev.holdfast.client.LockClientBuilder;
import dev.holdfast.client.LossReason;
import dev.holdfast.protocol.LineEntry;
import dev.holdfast.protocol.LockInfo;
import dev.holdfast.protocol.LockSettings;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Rest;
import dev.holdfast.testkit.TcpProxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;

/** What the Java client's tests share. Each test has an identity and a lock name of its own, and is cleaned up after. */
abstract class ClientTest extends ServiceTest {
    /** For tests that wait for a lease to end: short, yet one that a busy machine can keep alive. */
    static final Duration SHORT_LEASE = Duration.ofSeconds(4);

    static final Duration LONG = Duration.ofSeconds(60);
    static final Predicate<String> EVENTS = request -> request.contains("/events ");
    static final Predicate<String> ACQUIRE = request -> request.contains("\"call\":\"acquire\"");
    static final Predicate<String> RELEASE = request -> request.contains("\"call\":\"release\"");

    final String identity = "java-" + UUID.randomUUID();
    final String name = uniqueName();

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();
    private final List<TcpProxy> networks = new ArrayList<>();
    private Rest onlooker;

    @AfterEach
    void cleanUp() throws Exception {
        networks.forEach(TcpProxy::heal);
        threads.shutdownNow();
        for (AutoCloseable resource : resources) {
            resource.close();
        }
    }

    <T extends AutoCloseable> T closing(T resource) {
        resources.push(resource);
        return resource;
    }

    /** Nothing ends by itself in such a client, so whatever a test sees end, the code under test ended. */
    LockClientBuilder builder() {
        return LockClient.builder()
                .url(url().toString())
                .auth(() -> bearer(identity))
                .leaseTime(Duration.ofMinutes(5))
                .idleTime(Duration.ofMinutes(5))
                .requestTimeout(Duration.ofSeconds(30));
    }

    LockClientBuilder through(TcpProxy proxy) {
        return builder().url(proxy.url().toString());
    }

    LockClient client(LockClientBuilder builder) {
        return closing(builder.build());
    }

    LockClient client() {
        return client(builder());
    }

    LockClient adminClient() {
        return client(builder().auth(() -> bearer(identity + "-admin", "holdfast-admin")));
    }

    TcpProxy network() {
        TcpProxy proxy = closing(proxy());
        networks.add(proxy);
        return proxy;
    }

    /** Somebody else, over plain REST. */
    synchronized Rest other() {
        if (onlooker == null) {
            onlooker = as(identity + "-other");
        }
        return onlooker;
    }

    LockInfo state(String lock) {
        Reply reply = other().get("lock", "name", lock);
        return reply.status() == 404
                ? new LockInfo(lock, LockSettings.DEFAULT, List.of(), List.of(), 1, null)
                : LockInfo.read(reply.expect(200).json());
    }

    List<Long> fences(String lock) {
        return state(lock).holders().stream().map(LineEntry::fence).toList();
    }

    void awaitWaiters(String lock, int count) {
        eventually().untilAsserted(() -> assertThat(state(lock).queue()).hasSize(count));
    }

    void awaitFree(String lock) {
        eventually().untilAsserted(() -> {
            LockInfo info = state(lock);
            assertThat(info.holders()).isEmpty();
            assertThat(info.queue()).isEmpty();
        });
    }

    /** How many locks this test's identity holds. */
    long heldCount() throws SQLException {
        return count("SELECT count(*) FROM holdfast.holders WHERE client_id = ?");
    }

    long count(String sqlWithIdentity) throws SQLException {
        try (Connection db = connect();
                PreparedStatement query = db.prepareStatement(sqlWithIdentity)) {
            query.setString(1, identity);
            try (ResultSet rows = query.executeQuery()) {
                rows.next();
                return rows.getLong(1);
            }
        }
    }

    <T> Future<T> inThread(Callable<T> work) {
        return threads.submit(work);
    }

    static <T> T result(Future<T> future) throws Exception {
        return future.get(3 * LONG.toSeconds(), SECONDS);
    }

    static CompletableFuture<LossReason> lossOf(Hold hold) {
        CompletableFuture<LossReason> loss = new CompletableFuture<>();
        hold.onLost(loss::complete);
        return loss;
    }

    /** Takes the lock, closes it, and returns its fence. */
    static long cycle(LockClient client, String lock) throws InterruptedException {
        try (Hold hold = client.acquire(lock)) {
            return hold.fence();
        }
    }

    /** Returns once the client has heard an event, so that a test can go on to cut off a stream that was working. */
    void awaitEvents(LockClient client) throws Exception {
        String probe = uniqueName();
        try (Hold hold = client.acquire(probe)) {
            other().post("sequencers", "lock", probe).expect(201);
            eventually().until(hold::isRecalled);
        }
    }
}
