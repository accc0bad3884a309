package dev.holdfast.bench.systems;

import java.util.List;

/** A running lock service. */
public interface Service extends AutoCloseable {
    /** Its name and version. */
    String description();

    List<Contender> contenders();

    Processes processes();

    /** Whether the server itself has a JIT compiler to warm, and not only its client. */
    default boolean runsOnJvm() {
        return false;
    }

    @Override
    void close();
}
