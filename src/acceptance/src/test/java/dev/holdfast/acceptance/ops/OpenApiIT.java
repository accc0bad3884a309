package dev.holdfast.acceptance.ops;

import static dev.holdfast.acceptance.ops.ApiDocument.parse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.testkit.EventStream;
import dev.holdfast.testkit.Project;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Rest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** The OpenAPI document says what the service does. */
@Isolated("It rotates the signing key")
class OpenApiIT extends OpsTest {
    private static final Pattern CLASS_PATH = Pattern.compile("(?m)^@Path\\(\"/?(.*)\"\\)");
    private static final Pattern METHOD = Pattern.compile("@(GET|POST|PUT|DELETE)\\s+(?:@Path\\(\"(.*)\"\\))?");

    private final Rest rest = admin();
    private final Rest anonymous = rest.withBearer(null);
    private final ApiDocument api =
            new ApiDocument(anonymous.get("openapi.json").expect(200).text());
    private final Set<String> succeeded = new TreeSet<>();
    private String lease = "";

    @Test
    void itListsEveryResourceMethodAndErrorCode() throws IOException {
        List<String> methods = new ArrayList<>();
        try (Stream<Path> files = Files.walk(Project.root().resolve("src/server/src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Matcher base = CLASS_PATH.matcher(read(file));
                if (base.find()) {
                    METHOD.matcher(read(file)).results().forEach(method -> {
                        String path = base.group(1) + (method.group(2) == null ? "" : "/" + method.group(2));
                        methods.add(method.group(1) + " " + path.replaceFirst("^/", ""));
                    });
                }
            }
        }
        assertThat(api.operations().keySet()).containsExactlyInAnyOrderElementsOf(methods);
        assertThat(api.schema("Problem").at("/properties/code/enum"))
                .extracting(JsonNode::asText)
                .containsExactlyInAnyOrderElementsOf(
                        Arrays.stream(ErrorCode.values()).map(ErrorCode::text).toList());
    }

    @Test
    void everyBodyHasAnExampleThatFitsItsSchema() {
        assertThat(api.root().findValues("content"))
                .hasSizeGreaterThan(api.operations().size())
                .allSatisfy(
                        content -> content.forEach(media -> api.check(media.path("schema"), media.path("example"))));
    }

    @Test
    void theServersMicroProfileOpenApiHasTheSameCalls() {
        Reply reply = anonymous.send(
                anonymous.request("").uri(url().resolve("/openapi")).header("Accept", "application/json"));
        ApiDocument served = new ApiDocument(reply.expect(200).text());

        assertThat(served.operations().keySet()).isEqualTo(api.operations().keySet());
        served.operations()
                .forEach((name, operation) -> assertThat(operation.path("summary"))
                        .isEqualTo(api.operations().get(name).path("summary")));
        served.check(served.schema("Sequencer"), parse(admin.hold(lock).text()));
    }

    @Test
    void realRepliesOfEveryCallFitIt() {
        callLocks();
        callSequencers();
        callLeases();
        call("GET history", 200, "name", lock, "limit", 1);
        call("GET history", 400, "before", 0);
        call("GET contention", 200, "prefix", lock, "limit", 5);
        List.of("GET ready", "GET time", "GET metrics", "GET openapi.json", "POST rotate-key")
                .forEach(operation -> call(operation, 200));
        call("DELETE lock", 204, "name", lock);

        assertThat(succeeded).isEqualTo(api.operations().keySet());
    }

    private void callLocks() {
        call("GET lock", 404, "name", lock);
        call("PUT lock", 201, "permits", 2, "lockDelayMs", 5, "maxHoldMs", 900_000, "recallGraceMs", 900_000);
        call("PUT lock", 200, "policy", "fifo", "maxHoldMs", 900_000);
        call("POST acquire", 200, "locks", List.of(lock + "/a", lock + "/b"), "mode", "shared", "minHoldMs", 1);
        call("GET locks", 200, "prefix", lock, "state", "locked", "limit", 1, "after", lock);
        try (EventStream watch = rest.events("watch", "name", lock + "/a")) {
            api.check(api.schema("Lock"), parse(watch.next(event -> true).toJsonText()));
            succeeded.add("GET watch");
        }
    }

    private void callSequencers() {
        String hold = call("POST acquire", 200, "lock", lock, "claimId", "c", "owner", "o", "note", "n")
                .token();
        String place =
                call("POST sequencers", 201, "lock", lock, "ttlMs", 60_000).token();
        call("POST acquire", 409, "lock", lock);
        call("POST acquire", 409, "token", place, "waitMs", 1);
        call("POST sequencers", 409, "lock", lock, "claimId", "c", "mode", "shared");
        call("GET lock", 200, "name", lock);
        call("DELETE lock", 409, "name", lock);
        call("POST keep-alive", 200, "token", hold, "ttlMs", 60_000);
        call("POST validate", 200, "token", hold, "lock", lock, "clientId", "admin");
        call("POST validate", 409, "token", place, "lock", lock, "clientId", "admin");
        call("POST release", 409, "token", place);
        call("POST revoke", 200, "token", place);
        call("POST release", 200, "token", hold);
        call("POST release", 410, "token", hold);
        call("POST batch", 200, "calls", List.of(Map.of("call", "release", "token", hold)));
    }

    private void callLeases() {
        lease = call("POST leases", 201, "ttlMs", 600_000).string("lease");
        try (EventStream events = admin.listen(lease)) {
            String hold = call("POST acquire", 200, "lock", lock, "lease", lease, "cached", true, "claimId", "d")
                    .token();
            CompletableFuture<Reply> waiter = bob.startWaiting(lock);
            api.check(api.schema("LeaseEvent"), parse(events.next("recalled").toJsonText()));
            call("POST in-use", 200, "token", hold, "owner", "o");
            call("POST evict", 200, "lock", lock, "now", false);
            api.check(api.schema("LeaseEvent"), parse(events.next("lost").toJsonText()));
            succeeded.add("GET leases/{id}/events");
            call("GET lock", 200, "name", lock);
            assertThat(call("POST leases/{id}/keep-alive", 200).objects("uncovered"))
                    .isNotEmpty();
            admin.release(hold).expect(200);
            call("GET history", 200, "name", lock);
            bob.finish(waiter.join());
        }
        call("DELETE leases/{id}", 204);
        call("POST leases/{id}/keep-alive", 410);
    }

    /** Makes a call, and checks the request and the reply. The fields of a GET or DELETE are its query. */
    private Reply call(String name, int status, Object... fields) {
        JsonNode operation = api.operations().get(name);
        String[] methodAndPath = name.replace("{id}", lease).split(" ", 2);
        String path = methodAndPath[1];
        Reply reply = switch (methodAndPath[0]) {
            case "GET" -> rest.get(path, fields);
            case "DELETE" -> rest.delete(path, fields);
            case "PUT" -> rest.putLock(lock, fields);
            default -> rest.post(path, fields);
        };
        checkRequest(operation, parse(Rest.json(fields).toJsonText()));
        checkReply(operation, reply.expect(status));
        if (status < 300) {
            succeeded.add(name);
        }
        return reply;
    }

    private void checkRequest(JsonNode operation, JsonNode fields) {
        if (operation.has("requestBody")) {
            api.check(operation.at("/requestBody/content/application~1json/schema"), fields);
        } else {
            List<String> parameters = new ArrayList<>();
            operation
                    .path("parameters")
                    .forEach(parameter ->
                            parameters.add(api.resolve(parameter).path("name").asText()));
            fields.fieldNames().forEachRemaining(field -> assertThat(parameters).contains(field));
        }
    }

    private void checkReply(JsonNode operation, Reply reply) {
        String status = reply.status() == 400 ? "default" : String.valueOf(reply.status());
        JsonNode response = api.resolve(operation.path("responses").path(status));
        assertThat(response.has("description")).as("%s is documented", reply).isTrue();
        if (!reply.text().isEmpty()) {
            String type = reply.header("Content-Type").split(";", 2)[0];
            JsonNode body = type.endsWith("json") ? parse(reply.text()) : new TextNode(reply.text());
            api.check(response.path("content").path(type).path("schema"), body);
        }
    }
}
