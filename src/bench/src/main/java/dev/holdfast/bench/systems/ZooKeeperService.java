package dev.holdfast.bench.systems;

import dev.holdfast.launcher.Child;
import dev.holdfast.launcher.JvmOptions;
import dev.holdfast.launcher.Ports;
import dev.holdfast.workloads.Driver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.recipes.locks.InterProcessMutex;
import org.apache.curator.retry.RetryNTimes;
import org.apache.zookeeper.server.ZooKeeperServerMain;
import org.jspecify.annotations.Nullable;

/** One ZooKeeper server that syncs its log, with Holdfast's JVM options, and Curator's mutex. */
final class ZooKeeperService implements Service {
    private final int port = Ports.free();
    private final Child server;

    ZooKeeperService(Path directory) throws IOException {
        Path settings = Files.write(
                directory.resolve("zoo.cfg"),
                List.of(
                        "dataDir=data",
                        "clientPortAddress=127.0.0.1",
                        "clientPort=" + port,
                        "forceSync=yes",
                        "maxClientCnxns=0",
                        "admin.enableServer=false"));
        List<String> command = new ArrayList<>(List.of(Programs.jdkTool("java")));
        command.addAll(JvmOptions.throughput(List.of()));
        command.addAll(List.of(
                "-cp", System.getProperty("java.class.path"), ZooKeeperServerMain.class.getName(), "" + settings));
        server = Programs.serve(command, directory, port);
    }

    @Override
    public String description() {
        return "ZooKeeper " + Programs.version(ZooKeeperServerMain.class) + " with Curator "
                + Programs.version(InterProcessMutex.class);
    }

    @Override
    public List<Contender> contenders() {
        return List.of(new Contender("ZooKeeper", false, (index, threads) -> connect()));
    }

    private Driver.Client connect() throws IOException, InterruptedException {
        CuratorFramework curator = CuratorFrameworkFactory.builder()
                .connectString("127.0.0.1:" + port)
                .retryPolicy(new RetryNTimes(3, 100))
                .ensembleTracker(false)
                .defaultData(new byte[0])
                .build();
        curator.start();
        if (!curator.blockUntilConnected(1, TimeUnit.MINUTES)) {
            curator.close();
            throw new IOException("ZooKeeper gave no session");
        }
        return new Driver.Client() {
            @Override
            public Driver.Locker locker() {
                return new Mutexes(curator);
            }

            @Override
            public void close() {
                curator.close();
            }
        };
    }

    private static final class Mutexes implements Driver.Locker {
        private final CuratorFramework curator;
        private @Nullable InterProcessMutex held;

        Mutexes(CuratorFramework curator) {
            this.curator = curator;
        }

        /** At the root, because Curator looks for every ancestor of a new lock. */
        private static String path(String name) {
            return "/" + name.replace('/', '-');
        }

        /** As a lasting node: the container that a first use makes would be swept away again. */
        @Override
        public void create(String name) throws Exception {
            curator.create().idempotent().forPath(path(name));
        }

        @Override
        public long lock(String name) throws Exception {
            held = new InterProcessMutex(curator, path(name));
            held.acquire();
            return NO_FENCE;
        }

        @Override
        public void unlock() throws Exception {
            Objects.requireNonNull(held).release();
        }
    }

    @Override
    public Processes processes() {
        return Processes.started(server.handle());
    }

    @Override
    public boolean runsOnJvm() {
        return true;
    }

    @Override
    public void close() {
        server.kill();
    }
}
