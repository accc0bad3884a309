package dev.holdfast.client;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;

/** The default {@code owner} labels. Loaded only when one is needed. */
final class Owners {
    private static final int MAX_PART_CHARS = 80;
    private static final String PROCESS = ProcessHandle.current().pid() + "@" + printable(host());
    /** Deadlock detection tells threads apart by this label, and hosts, pids and thread names can all repeat. */
    private static final ThreadLocal<String> THREAD =
            ThreadLocal.withInitial(() -> printable(Thread.currentThread().getName()) + " of " + PROCESS + " #"
                    + Long.toUnsignedString(ThreadLocalRandom.current().nextLong(), Character.MAX_RADIX));

    private Owners() {}

    static String process() {
        return PROCESS;
    }

    static String thread() {
        return THREAD.get();
    }

    /** Not from {@code InetAddress}, whose look-up can take seconds. */
    private static String host() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        } catch (IOException e) {
            return System.getenv().getOrDefault("HOSTNAME", System.getenv().getOrDefault("COMPUTERNAME", "localhost"));
        }
    }

    private static String printable(String text) {
        StringBuilder label = new StringBuilder();
        for (int i = 0; i < Math.min(text.length(), MAX_PART_CHARS); i++) {
            char c = text.charAt(i);
            label.append(c >= ' ' && c <= '~' ? c : '?');
        }
        return label.toString();
    }
}
