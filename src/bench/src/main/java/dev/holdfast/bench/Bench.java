package dev.holdfast.bench;

import dev.holdfast.launcher.LaunchException;
import dev.holdfast.workloads.ClientDriver;
import dev.holdfast.workloads.LoadException;
import java.io.IOException;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine;

/** The entry point of {@code bin/holdfast-bench}. */
public final class Bench {
    private Bench() {}

    public static void main(String[] arguments) {
        ClientDriver.allowManyClients();
        Logger.getLogger("").setLevel(Level.SEVERE);
        System.exit(new CommandLine(new CompareCommand())
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (!(failure instanceof LaunchException
                            || failure instanceof LoadException
                            || failure instanceof IOException)) {
                        throw failure;
                    }
                    System.err.println("holdfast-bench: " + failure.getMessage());
                    return 1;
                })
                .setParameterExceptionHandler((failure, given) -> {
                    System.err.println("holdfast-bench: " + failure.getMessage());
                    return 2;
                })
                .execute(arguments));
    }
}
