package dev.holdfast.faults.traffic;

import static dev.holdfast.faults.history.Family.ASSERTED;
import static dev.holdfast.faults.history.Family.GROUP;
import static dev.holdfast.faults.history.Family.LEASED;
import static dev.holdfast.faults.history.Family.LOCK_DELAY;
import static dev.holdfast.faults.history.Family.MAX_HOLD;
import static dev.holdfast.faults.history.Family.MIN_HOLD;
import static dev.holdfast.faults.history.Family.ORDERED;
import static dev.holdfast.faults.history.Family.PLAIN;
import static dev.holdfast.faults.history.Family.READ_WRITE;
import static dev.holdfast.faults.history.Family.RECALL_GRACE;
import static dev.holdfast.faults.history.Family.RECYCLED;
import static dev.holdfast.faults.history.Family.SEMAPHORE;
import static dev.holdfast.faults.history.Family.SLIM;

import dev.holdfast.client.LockClient;
import dev.holdfast.faults.cluster.Cluster;
import dev.holdfast.faults.history.Family;
import dev.holdfast.faults.history.Journal;
import dev.holdfast.launcher.Database;
import dev.holdfast.testkit.Rest;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** The whole mix of callers. */
public final class Traffic implements AutoCloseable {
    private static final int KEEPERS = 2;
    private static final int LAST_ASKS = 15;

    private final SplittableRandom random;
    private final Journal journal;
    private final Database database;
    private final List<String> urls;
    private final String javaBearer;
    private final List<Rest> nodes;
    private final List<Rest> nodesAsAdmin;
    private final Workers workers;
    private final List<LockClient> clients = new ArrayList<>();
    private final List<ClientProcess> processes = new ArrayList<>();

    public Traffic(Cluster cluster, SplittableRandom random, Journal journal, Path logs) {
        this.random = random;
        this.journal = journal;
        database = cluster.site().database();
        urls = cluster.members().stream()
                .map(member -> member.front().url().toString())
                .toList();
        javaBearer = cluster.site().bearer("java");
        nodes = callers(cluster, cluster.site().bearer(RestClaim.CLIENT));
        nodesAsAdmin = callers(cluster, cluster.site().bearer("admin", "holdfast-admin"));
        workers = new Workers(random.split(), journal);
        Map<String, String> environment = ClientMain.environment(urls, javaBearer, database);
        for (boolean caching : List.of(true, false)) {
            String name = caching ? "caching-process" : "plain-process";
            processes.add(new ClientProcess(
                    name, caching, environment, random.split(), journal, logs.resolve(name + ".log")));
        }
    }

    private static List<Rest> callers(Cluster cluster, String bearer) {
        return cluster.members().stream()
                .map(member -> new Rest(member.front().url(), bearer))
                .toList();
    }

    public void start() throws SQLException {
        GuardedCounters.create(database);
        for (Family family : List.of(SEMAPHORE, SLIM, LOCK_DELAY, MAX_HOLD, RECALL_GRACE)) {
            family.locks().forEach(lock -> define(lock, family));
        }
        startRestCallers();
        clients.add(JavaUser.startClient(workers, "caching", true, urls, javaBearer, database));
        clients.add(JavaUser.startClient(workers, "plain", false, urls, javaBearer, database));
        processes.forEach(ClientProcess::start);
    }

    private void define(String lock, Family family) {
        nodes.get(0)
                .putLock(
                        lock,
                        "policy",
                        family == SLIM ? "slim" : "fifo",
                        "permits",
                        (long) family.permits(),
                        "lockDelayMs",
                        family.lockDelayMs(),
                        "maxHoldMs",
                        family.maxHoldMs() == 0 ? null : family.maxHoldMs(),
                        "recallGraceMs",
                        family.recallGraceMs() == 0 ? null : family.recallGraceMs())
                .expect(201);
    }

    private void startRestCallers() {
        contenders("contender", 3, 1, PLAIN, ASSERTED, READ_WRITE, SEMAPHORE);
        contenders("sharer", 3, 1, READ_WRITE, SEMAPHORE);
        contenders("sundry", 2, 0, SLIM, RECYCLED, MIN_HOLD, MAX_HOLD);
        contenders("vanisher", 1, 50, LOCK_DELAY, MIN_HOLD);
        patientWaiter("patient", PLAIN, ASSERTED, READ_WRITE, SEMAPHORE, GROUP);
        patientWaiter("delayed", LOCK_DELAY, MIN_HOLD);
        for (Family family : List.of(MAX_HOLD, RECALL_GRACE)) {
            String lock = family.locks().get(0);
            workers.repeat("hog-" + lock, 1, actor -> new Hog(caller(actor), lock));
            patientWaiter("behind-" + lock, family);
        }
        for (String lock : LEASED.locks()) {
            workers.repeat("renewer-" + lock, 1, actor -> new LateRenewer(caller(actor), lock));
            workers.repeat("rival-" + lock, 1, actor -> new PatientWaiter(holding(actor), List.of(lock), 60));
        }
        for (int i = 0; i < KEEPERS; i++) {
            List<String> locks = Keeper.share(i, KEEPERS);
            workers.repeat("keeper-" + i, 1, actor -> new Keeper(caller(actor), locks));
        }
        workers.repeat("group", 2, actor -> new GroupTaker(caller(actor)));
        workers.repeat("ordered", 3, actor -> new OrderedTaker(caller(actor)));
        workers.repeat("cycle", 1, actor -> new CycleMaker(caller(actor)));
        workers.repeat("lonely", 1, actor -> new LonelyWaiter(caller(actor)));
        workers.repeat("batcher", 3, actor -> new Batcher(caller(actor)));
        workers.repeat("watcher", 1, actor -> new Watcher(caller(actor)));
        workers.repeat("deaf", 1, actor -> new DeafHolder(caller(actor), new RestCaller(actor, nodesAsAdmin)));
        workers.repeat("admin", 1, actor -> new Administrator(new RestCaller(actor, nodesAsAdmin)));
    }

    private void contenders(String name, int copies, int vanishPercent, Family... families) {
        workers.repeat(name, copies, actor -> new Contender(holding(actor), locksOf(families), vanishPercent));
    }

    private void patientWaiter(String name, Family... families) {
        workers.repeat(name, 1, actor -> new PatientWaiter(holding(actor), locksOf(families), 60));
    }

    private static List<String> locksOf(Family... families) {
        return Stream.of(families).flatMap(family -> family.locks().stream()).toList();
    }

    private RestCaller caller(Actor actor) {
        return new RestCaller(actor, nodes);
    }

    private Holding holding(Actor actor) {
        return new Holding(caller(actor), new GuardedCounters(database, journal));
    }

    public List<ClientProcess> processes() {
        return List.copyOf(processes);
    }

    /**
     * Stops the callers, and then takes each busy lock once more. The Java clients are still open, so a grant that one of
     * them has forgotten but still renews starves that last waiter.
     */
    public void drain() throws InterruptedException {
        workers.stop();
        Workers last = new Workers(random.split(), journal);
        for (String lock : locksOf(PLAIN, ASSERTED, READ_WRITE, SEMAPHORE, SLIM, GROUP, ORDERED, RECYCLED, LEASED)) {
            last.once("last", actor -> new PatientWaiter(holding(actor), List.of(lock), LAST_ASKS));
        }
        last.join();
    }

    @Override
    public void close() {
        try {
            for (ClientProcess process : processes) {
                process.kill();
            }
            workers.stop();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        clients.forEach(LockClient::close);
    }
}
