package dev.holdfast.bench.report;

import com.sun.management.OperatingSystemMXBean;
import dev.holdfast.workloads.Figures;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/** The hardware that figures were taken on. */
public final class Machine {
    private static final int SYNCS = 200;
    private static final int PAGE_BYTES = 8192;

    private Machine() {}

    /** One sentence, with the cost of a sync in the directory that holds the servers' data. */
    public static String describe(Path directory) throws IOException {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        return "Measured on %s with %d cores (%s) shared by load, servers and databases, %d GB of memory, %s and Java %s; a write and sync takes %s."
                .formatted(
                        LocalDate.now(ZoneOffset.UTC),
                        system.getAvailableProcessors(),
                        processor(system),
                        Math.round(system.getTotalMemorySize() / (double) (1 << 30)),
                        system.getName(),
                        System.getProperty("java.version"),
                        Figures.time(syncNanos(directory)));
    }

    private static String processor(OperatingSystemMXBean system) throws IOException {
        Path info = Path.of("/proc/cpuinfo");
        List<String> lines = Files.exists(info) ? Files.readAllLines(info) : List.of();
        return lines.stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse(system.getArch());
    }

    private static double syncNanos(Path directory) throws IOException {
        List<Long> times = new ArrayList<>();
        Path file = Files.createTempFile(directory, "sync", null);
        try (FileChannel channel =
                FileChannel.open(file, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            while (times.size() < SYNCS) {
                long start = System.nanoTime();
                channel.write(ByteBuffer.allocate(PAGE_BYTES), 0);
                channel.force(false);
                times.add(System.nanoTime() - start);
            }
        }
        return Figures.median(times, Long::doubleValue);
    }
}
