package dev.holdfast.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.util.JSONObjectUtils;
import dev.holdfast.testkit.EventStream;
import dev.holdfast.testkit.Patience;
import dev.holdfast.testkit.Project;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Rest;
import dev.holdfast.testkit.Sql;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.text.ParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An example from the manual, in the notation that docs/rest-api.md explains. */
public record Transcript(String heading, List<String> lines) {
    private static final Pattern LINE = Pattern.compile("(\\w+) *([<>]) +(.*)");
    private static final Pattern REQUEST = Pattern.compile("([A-Z]+) /v1/(\\S+) ?(.*)");
    private static final Pattern VARIABLE = Pattern.compile("\\$\\w+");
    private static final String ENCRYPTED = "JWE(";

    public static List<Transcript> in(String page) throws IOException {
        List<Transcript> examples = new ArrayList<>();
        String heading = "";
        List<String> block = null;
        for (String line : linesOf(page)) {
            if (line.equals("```transcript")) {
                block = new ArrayList<>();
            } else if (block != null && line.equals("```")) {
                examples.add(new Transcript(heading, block));
                block = null;
            } else if (block != null && !line.isBlank() && !line.startsWith("#")) {
                block.add(line);
            } else if (line.startsWith("## ")) {
                heading = line;
            }
        }
        return examples;
    }

    public static List<String> headingsOf(String page) throws IOException {
        return linesOf(page).stream().filter(line -> line.startsWith("## ")).toList();
    }

    private static List<String> linesOf(String page) throws IOException {
        return Files.readAllLines(Project.root().resolve("docs").resolve(page));
    }

    public boolean isEncrypted() {
        return lines.stream().anyMatch(line -> line.contains(ENCRYPTED));
    }

    /** Sends each request, and checks each reply. Names that start with {@code demo/} are made unique. */
    public void play(Function<String, Rest> clients, Sql sql, UnaryOperator<String> encrypt) {
        Player player = new Player(clients, sql, encrypt);
        String prefix = "demo/" + UUID.randomUUID() + "/";
        try {
            for (int i = 0; i < lines.size(); i++) {
                String next = i + 1 < lines.size() ? lines.get(i + 1) : "";
                player.step(lines.get(i).replace("demo/", prefix), next.replace("demo/", prefix));
            }
            assertThat(player.pending).as("requests whose reply is not shown").isEmpty();
        } finally {
            player.streams.values().forEach(EventStream::close);
        }
    }

    @Override
    public String toString() {
        return heading;
    }

    private static final class Player {
        final Map<String, CompletableFuture<Reply>> pending = new HashMap<>();
        final Map<String, EventStream> streams = new HashMap<>();
        private final Map<String, Object> variables = new HashMap<>();
        private final Function<String, Rest> clients;
        private final Sql sql;
        private final UnaryOperator<String> encrypt;

        Player(Function<String, Rest> clients, Sql sql, UnaryOperator<String> encrypt) {
            this.clients = clients;
            this.sql = sql;
            this.encrypt = encrypt;
        }

        void step(String line, String nextLine) {
            Matcher parts = matched(LINE, line);
            String who = parts.group(1);
            boolean sends = parts.group(2).equals(">");
            if (who.equals("sql")) {
                if (sends) {
                    runSql(filled(parts.group(3)), nextLine);
                }
            } else if (sends) {
                send(who, filled(parts.group(3)), nextLine.matches(who + " *< .*"));
            } else {
                receive(who, parts.group(3));
            }
        }

        private void runSql(String statement, String nextLine) {
            if (nextLine.matches("sql *< +ERROR: .*")) {
                assertThatThrownBy(() -> sql.run(statement))
                        .hasMessageContaining(filled(nextLine.substring(nextLine.indexOf("ERROR: "))));
            } else {
                sql.run(statement);
            }
        }

        private void send(String who, String text, boolean answeredAtOnce) {
            Matcher parts = matched(REQUEST, text);
            Rest rest = clients.apply(who);
            String path = parts.group(2);
            if (path.startsWith("watch") || path.endsWith("/events")) {
                streams.put(who, rest.events(path));
                return;
            }
            String body = parts.group(3);
            boolean encrypted = body.startsWith(ENCRYPTED);
            String sent = encrypted ? encrypt.apply(body.substring(ENCRYPTED.length(), body.length() - 1)) : body;
            HttpRequest.Builder request = rest.request(path)
                    .header("Content-Type", encrypted ? "application/jose" : "application/json")
                    .method(parts.group(1), HttpRequest.BodyPublishers.ofString(sent));
            if (answeredAtOnce) {
                pending.put(who, rest.sendAsync(request));
            } else {
                // The next line relies on this call having its place in line.
                Object lock = parse(body).get("lock");
                long before = rest.get("lock", "name", lock).number("nextSequencer");
                pending.put(who, rest.sendAsync(request));
                Patience.eventually().until(() -> rest.get("lock", "name", lock).number("nextSequencer") > before);
            }
        }

        private void receive(String who, String text) {
            String[] headAndBody = text.split(" ", 2);
            String head = headAndBody[0];
            Map<String, Object> shown = parse(headAndBody.length > 1 ? headAndBody[1] : "{}");
            if (head.matches("\\d+")) {
                Reply reply = pending.remove(who).join().expect(Integer.parseInt(head));
                assertThat(matches(shown, parse(reply.text().isEmpty() ? "{}" : reply.text())))
                        .as("%s should have %s", reply, shown)
                        .isTrue();
            } else {
                streams.get(who)
                        .next(event -> (head.equals("data:") || head.equals(event.name()))
                                && matches(shown, parse(event.data().toString())));
            }
        }

        /** An object may have more fields than are shown. A variable takes its value where it first stands. */
        private boolean matches(Object shown, Object actual) {
            if (shown instanceof Map<?, ?> fields && actual instanceof Map<?, ?> found) {
                return fields.keySet().stream().allMatch(name -> matches(fields.get(name), found.get(name)));
            }
            if (shown instanceof List<?> items && actual instanceof List<?> found) {
                boolean same = items.size() == found.size();
                for (int i = 0; same && i < items.size(); i++) {
                    same = matches(items.get(i), found.get(i));
                }
                return same;
            }
            if (actual != null && shown instanceof String name && name.startsWith("$")) {
                return variables.computeIfAbsent(name, unset -> actual).equals(actual);
            }
            return shown.equals(actual);
        }

        private String filled(String text) {
            return VARIABLE.matcher(text).replaceAll(name -> {
                assertThat(variables).containsKey(name.group());
                return variables.get(name.group()).toString();
            });
        }

        private static Map<String, Object> parse(String json) {
            try {
                return JSONObjectUtils.parse(json.replaceAll("(?<=: )(\\$\\w+)", "\"$1\""));
            } catch (ParseException e) {
                throw new AssertionError("Not JSON: " + json, e);
            }
        }

        private static Matcher matched(Pattern pattern, String text) {
            Matcher matcher = pattern.matcher(text);
            assertThat(matcher.matches())
                    .as("%s should match %s", text, pattern)
                    .isTrue();
            return matcher;
        }
    }
}
