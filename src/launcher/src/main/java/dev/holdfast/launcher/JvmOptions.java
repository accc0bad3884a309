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
        // Waiting calls live long, so most of a small heap should be old generation.
        List<String> options = new ArrayList<>(List.of("-XX:+UseParallelGC", "-Xms512m", "-XX:NewRatio=5"));
        // In a large heap, a young generation of gigabytes would only cost cache misses.
        if (ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize() > MUCH_MEMORY) {
            options.add("-XX:MaxNewSize=256m");
        }
        if (System.getProperty("os.name").equals("Linux")) {
            options.add("-XX:+UseTransparentHugePages");
        }
        for (String kind : List.of(COLLECTOR, HEAP_SIZE)) {
            if (given.stream().anyMatch(option -> option.matches(kind))) {
                options.removeIf(option -> option.matches(kind));
            }
        }
        options.addAll(given);
        return List.copyOf(options);
    }
}
