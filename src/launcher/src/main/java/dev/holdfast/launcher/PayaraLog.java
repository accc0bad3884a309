package dev.holdfast.launcher;

import java.util.List;
import java.util.Optional;

/** What the log of one start of Payara Micro says about how it went. */
record PayaraLog(List<String> lines) {
    private static final String REFUSAL = "Holdfast cannot start:";

    boolean booted() {
        return lines.stream().anyMatch(line -> line.contains("Payara Micro") && line.contains(" ready in "));
    }

    /** The WAR's own reason for not starting; else the deepest cause, or the first error of the server or the JVM. */
    Optional<String> cause() {
        return lines.stream()
                .filter(line -> line.contains(REFUSAL))
                .map(line -> line.substring(line.lastIndexOf(REFUSAL)))
                .findFirst()
                .or(() -> lines.stream()
                        .filter(line -> line.startsWith("Caused by: "))
                        .reduce((outer, inner) -> inner))
                .or(() -> lines.stream()
                        .filter(line -> line.matches(".* SEVERE .*|(Error|Invalid|Unrecognized|Exception).*"))
                        .findFirst());
    }
}
