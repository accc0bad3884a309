package dev.holdfast.acceptance.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdfast.acceptance.ServiceTest;
import dev.holdfast.client.Hold;
import dev.holdfast.client.LockClient;
import dev.holdfast.examples.FileStore;
import dev.holdfast.testkit.Job;
import dev.holdfast.testkit.Project;
import dev.holdfast.testkit.Rest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;

/** Runs the examples, and the Java in the client's manual, as a reader would. */
@Execution(CONCURRENT)
class ExamplesIT extends ServiceTest {
    private static final String CLIENT = "example-reader";

    @TempDir
    Path directory;

    private static Job start(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(service().database().environment());
        builder.environment().put("HOLDFAST_URL", url().toString());
        builder.environment().put("HOLDFAST_AUTH", bearer(CLIENT));
        builder.environment().put("no_proxy", "127.0.0.1");
        return new Job(builder);
    }

    private static Job java(String classPath, String... arguments) {
        List<String> command = new ArrayList<>(
                List.of(Project.jdkTool("java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classPath));
        command.addAll(List.of(arguments));
        return start(command);
    }

    private static Job example(String name, String... arguments) {
        Path target = Project.root().resolve("src/examples/target");
        List<String> all = new ArrayList<>(List.of("dev.holdfast.examples." + name));
        all.addAll(List.of(arguments));
        return java(target + "/*:" + target + "/lib/*", all.toArray(String[]::new));
    }

    @Test
    void theFileStoreRefusesAPausedHolder() {
        try (Job job = example("FileStore", directory.toString(), CLIENT)) {
            assertThat(job.expect(0).out().lines())
                    .containsExactly(
                            "Refused the paused holder: its token is expired", "The file says: from the next holder");
        }
    }

    @Test
    void theFileStoreRefusesAWriteThatWasPausedAfterItsValidation() throws Exception {
        String lock = uniqueName();
        Path file = directory.resolve("file");
        try (LockClient client = LockClient.builder()
                .url(url().toString())
                .auth(() -> bearer(CLIENT))
                .caching(false)
                .build()) {
            Hold earlier = client.acquire(lock);
            earlier.close();
            new FileStore(client.api(), lock, file)
                    .write("later", CLIENT, client.acquire(lock).token());

            FileStore restarted = new FileStore(client.api(), lock, file);
            assertThatThrownBy(() -> restarted.writeFenced("earlier", earlier.fence()))
                    .isInstanceOf(FileStore.Refused.class);
            assertThat(file).hasContent("later");
        }
    }

    @Test
    void theWorkerFinishesItsBatchAndLetsGo() {
        String lock = uniqueName();
        Rest other = as("example-other");
        try (Job job = example("BatchWorker", lock, "1000")) {
            job.awaitOut("batch 2 started");

            String token = other.post("acquire", "lock", lock, "waitMs", 60_000)
                    .expect(200)
                    .token();

            String before = job.awaitOut("letting go").out();
            assertThat(before).endsWith(" finished\nrecalled, letting go\n");
            other.post("release", "token", token).expect(200);
            job.awaitOut(before + "took the lock\nbatch ");
        }
    }

    @Test
    void assertHeldRefusesAPausedWriter() {
        try (Job job = example("FencedTransaction")) {
            assertThat(job.expect(0).out().lines())
                    .containsExactly("Refused the paused holder", "The ledger has an entry by the next holder");
        }
    }

    @Test
    void curlAloneTakesRenewsAndReleases() {
        List<String> script =
                List.of(Project.root().resolve("src/examples/curl-lock.sh").toString());
        try (Job job = start(script)) {
            assertThat(job.expect(0).out()).matches("Holding the lock with fence \\d+\nStep 1.*\nStep 2.*\nReleased\n");
        }

        Rest other = as("example-other");
        String token =
                other.post("acquire", "lock", "nightly-report").expect(200).token();
        try (Job job = start(script)) {
            assertThat(job.expectError(75)).contains("busy");
        } finally {
            other.post("release", "token", token);
        }
    }

    @Test
    void theManualsJavaDoesWhatItsCommentsSay() throws Exception {
        String manual = Files.readString(Project.root().resolve("docs/java-client.md"));
        StringBuilder blocks = new StringBuilder();
        Pattern.compile("(?s)```java\n(.*?)```")
                .matcher(manual)
                .results()
                .forEach(block -> blocks.append("{\n").append(block.group(1)).append("}\n"));
        // Each lock's name gets a prefix, so that the page can run again on the same database.
        String code = blocks.toString()
                .replaceAll("((?:cquire|lock|Lock|create|election|enqueue|inspect)\\(\")", "$1" + uniqueName() + "/");
        List<String> expected = Pattern.compile("// prints (.*)")
                .matcher(code)
                .results()
                .map(comment -> comment.group(1))
                .toList();
        Path source = Files.writeString(directory.resolve("Manual.java"), """
                import dev.holdfast.client.*;
                import dev.holdfast.protocol.*;
                import dev.holdfast.shedlock.*;
                import java.time.*;
                import java.util.*;
                import java.util.concurrent.*;
                import java.util.concurrent.atomic.*;
                import net.javacrumbs.shedlock.core.*;

                class Manual {
                    public static void main(String[] args) throws Exception {
                        String url = System.getenv("HOLDFAST_URL");
                        String jwt = System.getenv("HOLDFAST_AUTH");
                        try (LockClient client = LockClient.builder().url(url).auth(() -> jwt).build()) {
                            %s
                        }
                    }
                }
                """.formatted(code));

        try (Job job = java(System.getProperty("java.class.path"), source.toString())) {
            assertThat(job.expect(0).out().lines()).isNotEmpty().containsExactlyElementsOf(expected);
        }
    }
}
