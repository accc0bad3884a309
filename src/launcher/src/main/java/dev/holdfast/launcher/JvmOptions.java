package dev.holdfast.launcher;

import java.util.ArrayList;
import java.util.List;

/** How the JVM of a node is tuned. */
public final class JvmOptions {
    /** For a node that lives for a minute: it starts sooner, and runs slower. */
    public static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms256m");

    private static final String COLLECTOR = "-XX:\\+Use\\w+GC";
    private static final String HEAP_SIZE = "-Xm[nsx].*|-XX:(MaxRAM|MaxHeapSize|MaxNewSize|NewSize|NewRatio).*";

    private JvmOptions() {}

    /**
     * For serving load, with the given options last. The JVM refuses two collectors, or a heap that starts above its
     * limit, so defaults of a kind that is given are left out.
     */
    public static List<String> throughput(List<String> given) {
        // Left to itself, the young generation grows to gigabytes, which only costs cache misses.
        List<String> options = new ArrayList<>(List.of("-XX:+UseParallelGC", "-Xms512m", "-XX:MaxNewSize=256m"));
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
