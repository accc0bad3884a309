package dev.holdfast.cli;

import dev.holdfast.protocol.Limits;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "auth", description = "Print a bearer token, signed with the key of the local serve.")
final class AuthCommand implements Callable<Integer> {
    @Parameters(paramLabel = "CLIENT", description = "The client's name.")
    private String client;

    @Option(
            names = "--role",
            paramLabel = "ROLE",
            defaultValue = Roles.LOCK,
            description = "holdfast-read, holdfast-lock (default) or holdfast-admin; add :PREFIX to limit it to names"
                    + " that start so. May be repeated.")
    private List<String> roles;

    @Option(names = "--ttl", paramLabel = "TIME", defaultValue = "30d", description = "Its life (default: 30d).")
    private Duration ttl;

    @Override
    public Integer call() {
        Limits.name("CLIENT", client);
        if (ttl.isZero()) {
            throw Failure.usage("--ttl must be more than 0");
        }
        List<String> groups = roles.stream().map(Roles::parse).toList();
        Terminal.print(Home.find().issuer().bearer(client, groups, ttl));
        return Exit.OK;
    }
}
