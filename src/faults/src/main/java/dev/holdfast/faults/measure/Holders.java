package dev.holdfast.faults.measure;

import dev.holdfast.client.Hold;
import dev.holdfast.client.LockClient;
import dev.holdfast.faults.cluster.Cluster;
import dev.holdfast.testkit.Node;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Rest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Holders that do nothing but renew: on each node some Java clients on shared leases, and as many REST callers. */
public final class Holders implements AutoCloseable {
    private final List<LockClient> clients = new ArrayList<>();
    private final List<BooleanSupplier> stillHolds = new ArrayList<>();
    private final ScheduledExecutorService renewals = Executors.newScheduledThreadPool(16);

    public Holders(Cluster cluster, int ofEachKindPerNode, Duration lease) throws InterruptedException {
        String bearer = cluster.site().bearer("holder");
        for (int i = 0; i < ofEachKindPerNode * cluster.members().size(); i++) {
            Node node = cluster.members().get(i % cluster.members().size()).node();
            LockClient client = LockClient.builder()
                    .url(node.url().toString())
                    .auth(() -> bearer)
                    .leaseTime(lease)
                    .build();
            clients.add(client);
            Hold hold = client.acquire("holder/" + UUID.randomUUID());
            stillHolds.add(hold::isHeld);
            RestHolder holder = new RestHolder(new Rest(node.url(), bearer), lease);
            long every = lease.toMillis() / 3;
            var unused = renewals.scheduleAtFixedRate(holder::renew, every, every, TimeUnit.MILLISECONDS);
            stillHolds.add(holder::renew);
        }
    }

    public int size() {
        return stillHolds.size();
    }

    /** A hold that has been lost never comes back, so one look at the end is enough. */
    public long lost() {
        return stillHolds.stream().filter(holds -> !holds.getAsBoolean()).count();
    }

    @Override
    public void close() {
        renewals.shutdownNow();
        clients.forEach(LockClient::close);
    }

    private static final class RestHolder {
        private final Rest node;
        private String token;

        RestHolder(Rest node, Duration ttl) {
            this.node = node;
            token = node.post("acquire", "lock", "holder/" + UUID.randomUUID(), "ttlMs", ttl.toMillis())
                    .expect(200)
                    .token();
        }

        synchronized boolean renew() {
            Reply reply = node.post("keep-alive", "token", token);
            token = reply.status() == 200 ? reply.token() : token;
            return reply.status() == 200;
        }
    }
}
