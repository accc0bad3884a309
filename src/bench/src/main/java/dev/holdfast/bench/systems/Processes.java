package dev.holdfast.bench.systems;

import dev.holdfast.launcher.LaunchException;
import dev.holdfast.workloads.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The processes of one service, with their descendants.
 *
 * @param ours whether this JVM started them; others are only ever looked at
 */
public record Processes(List<ProcessHandle> roots, boolean ours) {
    private static final Duration GLANCE = Duration.ofMillis(100);
    private static final Duration QUIET_CPU = Duration.ofMillis(20);

    public static Processes started(ProcessHandle... roots) {
        return new Processes(List.of(roots), true);
    }

    private Stream<ProcessHandle> all() {
        return roots.stream()
                .flatMap(root -> Stream.concat(Stream.of(root), root.descendants()))
                .distinct();
    }

    /** Counts nanoseconds of CPU from now on. A process that ends in between is left out. */
    public LongSupplier cpuMeter() {
        Map<ProcessHandle, Long> before = all().collect(Collectors.toMap(process -> process, Processes::cpuNanos));
        return () -> all().mapToLong(process -> Math.max(0, cpuNanos(process) - before.getOrDefault(process, 0L)))
                .sum();
    }

    /** Counts nanoseconds of the load generator's CPU from now on, without the servers that it has started. */
    public static LongSupplier ownCpuMeter() {
        long before = cpuNanos(ProcessHandle.current());
        return () -> cpuNanos(ProcessHandle.current()) - before;
    }

    private static long cpuNanos(ProcessHandle process) {
        return process.info().totalCpuDuration().map(Duration::toNanos).orElse(0L);
    }

    /** Resident memory, with shared pages counted once; NaN where the system does not tell. */
    public double memoryBytes() {
        long kilobytes = all().mapToLong(process -> procField(process, "smaps_rollup", "Pss:"))
                .sum();
        return kilobytes == 0 ? Double.NaN : kilobytes * 1024.0;
    }

    /** A number from Linux's {@code /proc}, or 0. */
    static long procField(ProcessHandle process, String file, String label) {
        try {
            return Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), file)).stream()
                    .filter(line -> line.startsWith(label))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException endedOrNotLinux) {
            return 0;
        }
    }

    /** Waits for work that the last load left behind, but no longer than this. */
    public void awaitQuiet(Duration limit) {
        for (long glances = limit.dividedBy(GLANCE); glances > 0; glances--) {
            LongSupplier cpu = cpuMeter();
            Threads.sleep(GLANCE);
            if (cpu.getAsLong() <= QUIET_CPU.toNanos()) {
                return;
            }
        }
    }

    /** Stops them, so that their housekeeping happens in their own time and not in another's. */
    public void freeze() {
        // The roots go first, so that they start no child that would be missed.
        signal("STOP", roots.stream());
        signal("STOP", all());
    }

    public void thaw() {
        signal("CONT", all());
    }

    private void signal(String name, Stream<ProcessHandle> processes) {
        if (!ours) {
            return;
        }
        // A child may end between the listing and the signal.
        List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", "kill -s $0 \"$@\" || true", name));
        processes.filter(ProcessHandle::isAlive).forEach(process -> command.add(Long.toString(process.pid())));
        try {
            Programs.run(command);
        } catch (IOException e) {
            throw new LaunchException("Cannot send SIG" + name, e);
        }
    }
}
