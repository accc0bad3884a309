package dev.holdfast.bench.systems;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Locale;

/** The services that Holdfast is compared with. */
public enum Peer {
    ZOOKEEPER,
    ETCD,
    REDIS,
    SHEDLOCK;

    /** Starts it in a directory of its own below this one. */
    public Service start(Path parent) throws IOException, SQLException {
        Path directory = Files.createDirectories(parent.resolve(toString()));
        return switch (this) {
            case ZOOKEEPER -> new ZooKeeperService(directory);
            case ETCD -> new EtcdService(directory);
            case REDIS -> new RedisService(directory);
            case SHEDLOCK -> new ShedLockService(directory);
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
