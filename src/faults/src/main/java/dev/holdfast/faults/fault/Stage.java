package dev.holdfast.faults.fault;

import dev.holdfast.faults.cluster.Cluster;
import dev.holdfast.faults.cluster.FakeClock;
import dev.holdfast.faults.cluster.Member;
import dev.holdfast.faults.cluster.ReplicatedPostgres;
import dev.holdfast.faults.traffic.ClientProcess;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What faults can reach. A killed node starts again in the background, while other faults go on. */
public final class Stage implements AutoCloseable {
    private final Cluster cluster;
    private final List<ClientProcess> clients;
    private final @Nullable FakeClock clock;
    private final Random random;
    private @Nullable Member down;
    private @Nullable CompletableFuture<?> revival;

    public Stage(Cluster cluster, List<ClientProcess> clients, @Nullable FakeClock clock, long seed) {
        this.cluster = cluster;
        this.clients = clients;
        this.clock = clock;
        random = new Random(seed);
    }

    Random random() {
        return random;
    }

    ReplicatedPostgres postgres() {
        return cluster.postgres();
    }

    Optional<FakeClock> clock() {
        return Optional.ofNullable(clock);
    }

    List<Member> members() {
        return cluster.members();
    }

    Member anyRunningNode() {
        if (revival != null && revival.isDone()) {
            awaitAllNodes();
        }
        List<Member> running =
                members().stream().filter(member -> !member.equals(down)).toList();
        // Draws one number whatever the size, so that the seed's later choices do not depend on timing.
        return running.get((int) (random.nextDouble() * running.size()));
    }

    ClientProcess anyClient() {
        return clients.get(random.nextInt(clients.size()));
    }

    /** Lets a fault last for a time in this range, and returns that time. */
    int last(int leastMs, int mostMs) throws InterruptedException {
        int milliseconds = random.nextInt(leastMs, mostMs);
        Thread.sleep(milliseconds);
        return milliseconds;
    }

    void kill(Member member) {
        member.node().kill();
        down = member;
    }

    void reviveInBackground() {
        if (down != null && revival == null) {
            revival = CompletableFuture.runAsync(down.node()::start, work -> new Thread(work).start());
        }
    }

    void awaitAllNodes() {
        reviveInBackground();
        if (revival != null) {
            revival.join();
        }
        revival = null;
        down = null;
    }

    /** A node that is still starting would outlive the cluster. */
    @Override
    public void close() {
        if (revival != null) {
            revival.join();
        }
    }
}
