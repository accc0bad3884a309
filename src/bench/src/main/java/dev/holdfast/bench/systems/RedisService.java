package dev.holdfast.bench.systems;

import dev.holdfast.launcher.Child;
import dev.holdfast.launcher.Ports;
import dev.holdfast.workloads.Driver;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** One Redis server that syncs every write, with Redisson's plain and fair locks. */
final class RedisService implements Service {
    /** A fixed lease is Redisson's faster way: it sets no watchdog for each hold. */
    private static final long LEASE_SECONDS = 60;

    private final int port = Ports.free();
    private final String version;
    private final Child server;

    RedisService(Path directory) throws IOException {
        String program = Programs.find("redis-server");
        version = Programs.version(program);
        server = Programs.serve(
                List.of(
                        program,
                        "--bind",
                        "127.0.0.1",
                        "--port",
                        "" + port,
                        "--appendonly",
                        "yes",
                        "--appendfsync",
                        "always",
                        "--save",
                        ""),
                directory,
                port);
    }

    @Override
    public String description() {
        return "Redis " + version + " with Redisson " + Programs.version(Redisson.class);
    }

    @Override
    public List<Contender> contenders() {
        return List.of(
                new Contender("Redisson", false, (index, threads) -> connect(threads, RedissonClient::getLock)),
                new Contender(
                        "Redisson, fair", false, (index, threads) -> connect(threads, RedissonClient::getFairLock)));
    }

    private Driver.Client connect(int threads, BiFunction<RedissonClient, String, RLock> kind) {
        // Event loops for this machine's cores, in place of 32, and a connection ready for each thread.
        Config config = new Config().setNettyThreads(Runtime.getRuntime().availableProcessors());
        config.useSingleServer()
                .setAddress("redis://127.0.0.1:" + port)
                .setConnectionMinimumIdleSize(threads)
                .setTimeout(30_000);
        RedissonClient redisson = Redisson.create(config);
        return new Driver.Client() {
            @Override
            public Driver.Locker locker() {
                return new Locks(name -> kind.apply(redisson, name));
            }

            @Override
            public void close() {
                redisson.shutdown(0, 2, TimeUnit.SECONDS);
            }
        };
    }

    private static final class Locks implements Driver.Locker {
        private final Function<String, RLock> byName;
        private @Nullable RLock held;

        Locks(Function<String, RLock> byName) {
            this.byName = byName;
        }

        @Override
        public long lock(String name) {
            held = byName.apply(name);
            held.lock(LEASE_SECONDS, TimeUnit.SECONDS);
            return NO_FENCE;
        }

        @Override
        public void unlock() {
            Objects.requireNonNull(held).unlock();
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
