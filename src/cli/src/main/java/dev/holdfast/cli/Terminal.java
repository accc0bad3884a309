package dev.holdfast.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.protocol.JsonValue;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** All output. Names and notes are other people's text, so none of it may reach the terminal as a control code. */
final class Terminal {
    static final PrintStream OUT = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    static final PrintStream ERR = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);

    private Terminal() {}

    /** One line of a result. */
    static void print(String line) {
        OUT.println(printable(line));
    }

    /** JSON allows an escape for any character, so the value is unchanged. */
    static void print(JsonValue json) {
        print(json.toJsonText());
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

    /** Whether Ctrl-C reaches this process, and so its children too. */
    static boolean isInForeground() {
        try {
            String stat = Files.readString(Path.of("/proc/self/stat"));
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
            String processGroup = fields[2];
            String terminalsForegroundGroup = fields[5];
            return processGroup.equals(terminalsForegroundGroup);
        } catch (IOException notLinux) {
            return showsProgress();
        }
    }
}
