package dev.holdfast.cli;

import dev.holdfast.client.LockClient;
import dev.holdfast.client.Reply;
import dev.holdfast.protocol.JsonValue;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that makes REST calls and prints the outcome, for people or as JSON. It fails by throwing. */
abstract class ClientCommand implements Callable<Integer> {
    @Mixin
    Connection connection;

    @Option(names = "--json", description = "Print the REST reply.")
    boolean json;

    abstract void run(LockClient client) throws IOException, InterruptedException;

    @Override
    public final Integer call() throws IOException, InterruptedException {
        try (LockClient client = connection.client().caching(false).build()) {
            run(client);
            return Exit.OK;
        }
    }

    /** With {@code --json}, prints the reply. Either way, returns what it says. */
    <T> T show(Reply<T> reply) {
        if (json) {
            Terminal.print(reply.json());
        }
        return reply.value();
    }

    /** A line for people, which {@code --json} leaves out. */
    void say(String line) {
        if (!json) {
            Terminal.print(line);
        }
    }

    void say(Table table) {
        table.lines().forEach(this::say);
    }

    /** One line of an endless stream. Java ignores SIGPIPE, so this is where {@code | head} ends the command. */
    void stream(JsonValue value, String line) {
        Terminal.print(json ? value.toJsonText() : line);
        if (Terminal.OUT.checkError()) {
            System.exit(Exit.OK);
        }
    }
}
