package dev.holdfast.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;

import dev.holdfast.protocol.JsonObject;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point. */
@Command(
        name = "holdfast",
        description = "Distributed locks on PostgreSQL.",
        versionProvider = Holdfast.Version.class,
        synopsisSubcommandLabel = "COMMAND",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            " 1:refused",
            " 2:wrong usage",
            "69:service unreachable",
            "75:lock busy",
            "76:lock lost",
            "77:not allowed"
        })
public final class Holdfast {
    /** In the order of the help. */
    private static final List<Map.Entry<String, Class<?>>> COMMANDS = List.of(
            entry("serve", ServeCommand.class),
            entry("auth", AuthCommand.class),
            entry("run", RunCommand.class),
            entry("acquire", SequencerCommands.Acquire.class),
            entry("enqueue", SequencerCommands.Enqueue.class),
            entry("lock", SequencerCommands.Lock.class),
            entry("keep-alive", SequencerCommands.KeepAlive.class),
            entry("unlock", SequencerCommands.Unlock.class),
            entry("revoke", SequencerCommands.Revoke.class),
            entry("validate", SequencerCommands.Validate.class),
            entry("who-has", ViewCommands.WhoHas.class),
            entry("next", ViewCommands.Next.class),
            entry("list", ViewCommands.ListLocks.class),
            entry("watch", ViewCommands.Watch.class),
            entry("history", ViewCommands.History.class),
            entry("create", LockCommands.Create.class),
            entry("destroy", LockCommands.Destroy.class),
            entry("evict", LockCommands.Evict.class),
            entry("rotate-key", LockCommands.RotateKey.class),
            entry("campaign", ElectionCommands.Campaign.class),
            entry("observe", ElectionCommands.Observe.class),
            entry("resign", ElectionCommands.Resign.class),
            entry("bench", BenchCommand.class),
            entry("completion", CompletionCommand.class),
            entry("help", HelpCommand.class));

    private static final Set<String> LEADING_OPTIONS_WITH_A_VALUE = Set.of("-u", "--url", "--ca-cert");
    private static final char UNDECODABLE = 0xFFFD;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String number = Holdfast.class.getPackage().getImplementationVersion();
            return new String[] {"holdfast " + Objects.requireNonNullElse(number, "(not packaged)")};
        }
    }

    public static void main(String[] arguments) {
        // The client logs what it also throws, and an error must stay one line.
        System.setProperty("java.util.logging.config.file", "/dev/null");
        System.exit(execute(commandFirst(arguments)));
    }

    /** Lets {@code -u} and {@code --json} stand before the command's name too. */
    private static List<String> commandFirst(String[] arguments) {
        List<String> reordered = new ArrayList<>(List.of(arguments));
        int at = 0;
        while (at < arguments.length && arguments[at].startsWith("-")) {
            at += LEADING_OPTIONS_WITH_A_VALUE.contains(arguments[at]) ? 2 : 1;
        }
        if (at < arguments.length) {
            reordered.add(0, reordered.remove(at));
        }
        return reordered;
    }

    private static int execute(List<String> arguments) {
        for (String argument : arguments) {
            if (argument.indexOf(UNDECODABLE) >= 0) {
                Terminal.tell(JsonObject.quote(argument) + " is not text in this locale; set LC_ALL to a UTF-8 one");
                return Exit.USAGE;
            }
        }
        CommandLine line = commandLine(arguments.isEmpty() ? "" : arguments.get(0));
        if (arguments.isEmpty()) {
            line.usage(line.getErr());
            return Exit.USAGE;
        }
        return line.execute(arguments.toArray(String[]::new));
    }

    /** Reading every command's annotations would slow each start, so only help and mistakes get them all. */
    private static CommandLine commandLine(String wanted) {
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        boolean all = wanted.equals("help")
                || wanted.equals("completion")
                || COMMANDS.stream().noneMatch(command -> command.getKey().equals(wanted));
        CommandLine line = withHelp(new CommandLine(new Holdfast()));
        for (Map.Entry<String, Class<?>> command : COMMANDS) {
            if (all || command.getKey().equals(wanted)) {
                line.addSubcommand(command.getKey(), withHelp(new CommandLine(command.getValue())));
            }
        }
        return line.registerConverter(Duration.class, Durations::parse)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(new PrintWriter(Terminal.OUT, true, UTF_8))
                .setParameterExceptionHandler((mistake, arguments) -> report(mistake))
                .setExecutionExceptionHandler((thrown, command, parsed) ->
                        Failures.report(thrown, command.getParseResult().hasMatchedOption("--json")));
    }

    private static CommandLine withHelp(CommandLine command) {
        if (command.getCommandSpec().findOption("--help") == null) {
            command.getCommandSpec()
                    .addOption(OptionSpec.builder("-h", "--help")
                            .usageHelp(true)
                            .description("Show this help.")
                            .build());
        }
        return command;
    }

    private static int report(ParameterException mistake) {
        CommandLine command = mistake.getCommandLine();
        String message = String.valueOf(mistake.getMessage());
        if (mistake instanceof UnmatchedArgumentException unmatched) {
            if (command.getParent() == null && !unmatched.isUnknownOption()) {
                message = "Unknown command "
                        + JsonObject.quote(unmatched.getUnmatched().get(0));
            }
            message += unmatched.getSuggestions().stream()
                    .findFirst()
                    .map(near -> " (did you mean " + near + "?)")
                    .orElse("");
        }
        Terminal.tell(
                message + "; see holdfast help" + (command.getParent() == null ? "" : " " + command.getCommandName()));
        return Exit.USAGE;
    }
}
