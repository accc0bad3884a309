package dev.holdfast.bench.systems;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.launcher.Child;
import dev.holdfast.launcher.Ports;
import dev.holdfast.workloads.Driver;
import dev.holdfast.workloads.Endpoint;
import dev.holdfast.workloads.HttpConnection;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.ExecutionException;

/**
 * One etcd member, which always syncs its log, through jetcd and through its HTTP gateway. etcd tells holders apart by
 * lease, so each thread has its own, granted before the clock starts and never renewed.
 */
final class EtcdService implements Service {
    private static final long LEASE_SECONDS = 3_600;

    private final String url;
    private final String version;
    private final Child server;

    EtcdService(Path directory) throws IOException {
        String program = Programs.find("etcd");
        int port = Ports.free();
        String peerUrl = "http://127.0.0.1:" + Ports.free();
        url = "http://127.0.0.1:" + port;
        version = Programs.version(program);
        server = Programs.serve(
                List.of(
                        program,
                        "--data-dir=data",
                        "--listen-client-urls=" + url,
                        "--advertise-client-urls=" + url,
                        "--listen-peer-urls=" + peerUrl,
                        "--initial-advertise-peer-urls=" + peerUrl,
                        "--initial-cluster=default=" + peerUrl,
                        "--quota-backend-bytes=" + (8L << 30),
                        "--logger=zap",
                        "--log-level=error"),
                directory,
                port);
    }

    @Override
    public String description() {
        return "etcd " + version + " with jetcd " + Programs.version(Client.class);
    }

    @Override
    public List<Contender> contenders() {
        Endpoint gateway = new Endpoint(URI.create(url + "/v3"), null, null);
        return List.of(
                new Contender("etcd", false, (index, threads) -> connect()),
                new Contender("etcd gateway", true, (index, threads) -> () -> new GatewayLocker(gateway.connect())));
    }

    private Driver.Client connect() {
        Client client = Client.builder().endpoints(url).build();
        return new Driver.Client() {
            @Override
            public Driver.Locker locker() throws ExecutionException, InterruptedException {
                return new GrpcLocker(client);
            }

            @Override
            public void close() {
                client.close();
            }
        };
    }

    private static final class GrpcLocker implements Driver.Locker {
        private final Client client;
        private final long lease;
        private ByteSequence key = ByteSequence.EMPTY;

        GrpcLocker(Client client) throws ExecutionException, InterruptedException {
            this.client = client;
            lease = client.getLeaseClient().grant(LEASE_SECONDS).get().getID();
        }

        @Override
        public long lock(String name) throws ExecutionException, InterruptedException {
            key = client.getLockClient()
                    .lock(ByteSequence.from(name, UTF_8), lease)
                    .get()
                    .getKey();
            return NO_FENCE;
        }

        @Override
        public void unlock() throws ExecutionException, InterruptedException {
            client.getLockClient().unlock(key).get();
        }
    }

    private static final class GatewayLocker implements Driver.Locker {
        private final HttpConnection http;
        private final String lease;
        private String key = "";

        GatewayLocker(HttpConnection http) throws IOException {
            this.http = http;
            lease = http.post("lease/grant", out -> out.put("TTL", LEASE_SECONDS))
                    .expect(200)
                    .json()
                    .string("ID");
        }

        @Override
        public long lock(String name) throws IOException {
            String encoded = Base64.getEncoder().encodeToString(name.getBytes(UTF_8));
            key = http.post("lock/lock", out -> out.put("name", encoded).put("lease", lease))
                    .expect(200)
                    .json()
                    .string("key");
            return NO_FENCE;
        }

        @Override
        public void unlock() throws IOException {
            http.post("lock/unlock", out -> out.put("key", key)).expect(200);
        }

        @Override
        public void close() {
            http.close();
        }
    }

    @Override
    public Processes processes() {
        return Processes.started(server.handle());
    }

    @Override
    public void close() {
        server.kill();
    }
}
