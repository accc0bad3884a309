package dev.holdfast.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** All output. Names and notes are other people's text, so none of it may reach the terminal as a control code. */
final class Terminal {
    static final PrintStream OUT = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    static final PrintStream ERR = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);

    private static final int GROUP = 2;
    private static final int TERMINAL = 4;
    private static final int FOREGROUND_GROUP = 5;

    private Terminal() {}

    /** One line of a result. JSON keeps its value, since it allows the same escapes. */
    static void print(String line) {
        OUT.println(printable(line));
    }

    /** One line of progress, or an error. */
    static void tell(String line) {
        ERR.println("holdfast: " + printable(line));
    }

    /** Escapes control characters, and those that reorder or break a line. */
    static String printable(String text) {
        StringBuilder result = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            boolean unsafe = Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
            if (unsafe) {
                result.append("\\u%04X".formatted((int) c));
            } else {
                result.append(c);
            }
        }
        return result.toString();
    }

    static boolean showsResults() {
        return isTerminal(1);
    }

    static boolean showsProgress() {
        return isTerminal(2);
    }

    @SuppressWarnings("SystemConsoleNull") // It is null without a terminal, except on Java 22 to 24.
    private static boolean isTerminal(int descriptor) {
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException notLinux) {
            return System.console() != null;
        }
    }

    /** Whether this process has a controlling terminal, whatever its streams are. */
    static boolean isAttached() {
        return processStatus().map(fields -> !fields.get(TERMINAL).equals("0")).orElse(true);
    }

    /** Whether Ctrl-C reaches this process, and so its children too. */
    static boolean isInForeground() {
        return processStatus()
                .map(fields -> fields.get(GROUP).equals(fields.get(FOREGROUND_GROUP)))
                .orElseGet(Terminal::showsProgress);
    }

    /** The fields of {@code /proc/self/stat} that follow the name, on Linux. */
    private static Optional<List<String>> processStatus() {
        try {
            String stat = Files.readString(Path.of("/proc/self/stat"));
            return Optional.of(List.of(stat.substring(stat.lastIndexOf(')') + 2).split(" ")));
        } catch (IOException notLinux) {
            return Optional.empty();
        }
    }
}
