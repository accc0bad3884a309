package dev.holdfast.faults.cluster;

import dev.holdfast.launcher.PrivateFiles;
import dev.holdfast.testkit.Node;
import dev.holdfast.testkit.Server;
import dev.holdfast.testkit.Site;
import dev.holdfast.testkit.TcpProxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Nodes in far-apart time zones on one replicated database, all on loopback. Nothing runs until it is started. */
public final class Cluster implements AutoCloseable {
    private static final List<String> TIME_ZONES = List.of("Pacific/Kiritimati", "Pacific/Pago_Pago");

    private final Path directory;
    private final ReplicatedPostgres postgres;
    private final Site site;
    private final List<Member> members = new ArrayList<>();
    private final @Nullable FakeClock clock;

    public Cluster(List<Server> servers) {
        try {
            directory = Files.createTempDirectory("holdfast-cluster-");
            postgres = new ReplicatedPostgres(directory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        site = Site.on(postgres.database());
        for (Server server : servers) {
            List<TcpProxy> links = postgres.ports().stream().map(TcpProxy::new).toList();
            Node node = site.node(server)
                    .env(postgres.database(links.stream().map(TcpProxy::port).toList())
                            .environment())
                    .jvmOptions("-Duser.timezone=" + TIME_ZONES.get(members.size() % TIME_ZONES.size()));
            members.add(new Member(server + "-" + (members.size() + 1), node, new TcpProxy(node.port()), links));
        }
        clock = FakeClock.create(directory.resolve("clock-offset")).orElse(null);
    }

    /** Puts the first node on a clock that can be set, if this machine has the means. */
    public Optional<FakeClock> fakeFirstClock() {
        if (clock != null) {
            members.get(0).node().env(clock.environment());
        }
        return Optional.ofNullable(clock);
    }

    /** Starts the database and then all the nodes together, and returns when they are ready. */
    public Cluster start() {
        postgres.start();
        onEachNode(Node::start);
        return this;
    }

    /** Does something slow to all the nodes at once. */
    public void onEachNode(Consumer<Node> action) {
        CompletableFuture.allOf(members.stream()
                        .map(member -> CompletableFuture.runAsync(
                                () -> action.accept(member.node()), work -> new Thread(work).start()))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }

    public List<Member> members() {
        return List.copyOf(members);
    }

    public ReplicatedPostgres postgres() {
        return postgres;
    }

    public Site site() {
        return site;
    }

    /** Copies the logs of the nodes and the database. */
    public void saveLogs(Path target) throws IOException {
        for (Member member : members) {
            save(member.node().logFile(), target.resolve(member.name() + ".log"));
        }
        for (String server : List.of("postgres-1", "postgres-2")) {
            save(directory.resolve(server).resolve("postgres.log"), target.resolve(server + ".log"));
        }
    }

    private static void save(Path log, Path copy) throws IOException {
        if (Files.exists(log)) {
            Files.copy(log, copy, StandardCopyOption.REPLACE_EXISTING);
        }
    }

    @Override
    public void close() {
        site.close();
        members.forEach(Member::close);
        postgres.close();
        try {
            PrivateFiles.deleteTree(directory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
