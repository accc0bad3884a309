package dev.holdfast.faults.traffic;

import dev.holdfast.faults.history.Attempt;
import dev.holdfast.faults.history.Call;
import dev.holdfast.faults.history.Journal;
import dev.holdfast.faults.history.Outcome;
import dev.holdfast.launcher.Database;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;

/** The program of a {@link ClientProcess}: prints its calls, one a line, until its parent goes away. */
public final class ClientMain implements Journal {
    static final String BEGINS = "begins ";

    private ClientMain() {}

    /** What the program needs to know. It holds secrets, which a command line would show to everyone. */
    static Map<String, String> environment(List<String> urls, String bearer, Database database) {
        Map<String, String> environment = new HashMap<>(database.environment());
        environment.put("HOLDFAST_URL", String.join(",", urls));
        environment.put("HOLDFAST_AUTH", bearer);
        return environment;
    }

    /** Takes a name, whether to cache, and a seed. */
    public static void main(String[] arguments) throws IOException {
        JavaUser.startClient(
                new Workers(new SplittableRandom(Long.parseLong(arguments[2])), new ClientMain()),
                arguments[0],
                Boolean.parseBoolean(arguments[1]),
                List.of(setting("URL").split(",", -1)),
                setting("AUTH"),
                new Database(setting("DB_URL"), setting("DB_USER"), setting("DB_PASSWORD")));
        System.in.transferTo(OutputStream.nullOutputStream());
        Runtime.getRuntime().halt(0);
    }

    private static String setting(String name) {
        return Objects.requireNonNull(System.getenv("HOLDFAST_" + name), name);
    }

    @Override
    public void begin(Attempt attempt) {
        print(BEGINS + attempt.end(Outcome.UNKNOWN).toLine());
    }

    @Override
    public void add(Call call) {
        print(call.toLine());
    }

    /** In one write, so that a kill never leaves half a line. */
    private static void print(String line) {
        System.out.print(line + "\n");
    }
}
