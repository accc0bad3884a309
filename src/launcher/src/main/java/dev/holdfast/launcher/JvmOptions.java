package dev.holdfast.launcher;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;

/** How the JVM of a node is tuned. */
public final class JvmOptions {
    /** For a node that lives for a minute: it starts sooner, and runs slower. */
    public static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms256m");

    private static final String COLLECTOR = "-XX:\\+Use\\w+GC";
    private static final String HEAP_SIZE = "-Xm[nsx].*|-XX:(MaxRAM|MaxHeapSize|MaxNewSize|NewSize).*";

    /** From here on, a sixth of the default heap is more than 256 MB. */
    private static final long MUCH_MEMORY = 6L << 30;

    private JvmOptions() {}

    /**
     * For serving load, with the given options last. The JVM refuses two collectors, or a heap that starts above its
     * limit, so defaults of a kind that is given are left out.
     */
    public static List<String> throughput(List<String> given) {
        boolean sized = has(given, HEAP_SIZE);
        List<String> options = new ArrayList<>();
        if (!sized) {
            options.add("-Xms512m");
        }
        if (!has(given, COLLECTOR)) {
            options.add("-XX:+UseParallelGC");
            // Waiting calls live long, so most of a small heap should be old generation. In a large one, a young
            // generation of gigabytes would only cost cache misses.
            options.add(!sized && memoryBytes() > MUCH_MEMORY ? "-XX:MaxNewSize=256m" : "-XX:NewRatio=5");
        }
        if (System.getProperty("os.name").equals("Linux")) {
            options.add("-XX:+UseTransparentHugePages");
        }
        options.addAll(given);
        return List.copyOf(options);
    }

    private static boolean has(List<String> options, String kind) {
        return options.stream().anyMatch(option -> option.matches(kind));
    }

    private static long memoryBytes() {
        return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    }
}
