package dev.holdfast.faults;

import dev.holdfast.testkit.Project;
import java.nio.file.Path;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The program behind {@code bin/holdfast-faults}. */
@Command(
        name = "holdfast-faults",
        description = "Tests Holdfast under faults, on this machine's loopback.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        subcommands = {RunCommand.class, PlantedCommand.class, MeasureCommand.class})
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (failure instanceof IllegalArgumentException) {
                        command.getErr().println(failure.getMessage());
                        return CommandLine.ExitCode.USAGE;
                    }
                    throw failure;
                })
                .execute(arguments));
    }

    static Path output(String name) {
        return Project.root().resolve("src/faults/target/runs").resolve(name);
    }
}
