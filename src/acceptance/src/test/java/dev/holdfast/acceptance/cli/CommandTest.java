package dev.holdfast.acceptance.cli;

import dev.holdfast.acceptance.ServiceTest;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.LockInfo;
import dev.holdfast.testkit.Job;
import dev.holdfast.testkit.Project;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code bin/holdfast} as alice, through a symbolic link in an empty directory. */
@Tag("once")
abstract class CommandTest extends ServiceTest {
    @TempDir
    Path directory;

    final String name = uniqueName();
    Shell alice;

    @BeforeEach
    void openShell() throws IOException {
        Path link = Files.createSymbolicLink(
                directory.resolve("holdfast"), Project.root().resolve("bin/holdfast"));
        alice = new Shell(link, directory)
                .with("HOLDFAST_URL", url())
                .with("HOLDFAST_AUTH", bearer("alice"))
                .with("NAME", name);
    }

    @AfterEach
    void closeShell() throws IOException {
        alice.close();
        Files.delete(directory.resolve("holdfast"));
    }

    Shell operator() {
        return alice.with("HOLDFAST_AUTH", bearer("operator", "holdfast-admin"));
    }

    static JsonObject json(Job job) {
        return JsonObject.parse(job.expect(0).out());
    }

    LockInfo lock() {
        return LockInfo.read(admin().get("lock", "name", name).expect(200).json());
    }

    Reply bobAcquires() {
        return as("bob").post("acquire", "lock", name, "owner", "host-b", "note", "nightly", "ttlMs", 600_000);
    }

    void awaitQueue(int length) {
        eventually().until(() -> lock().queue().size() == length);
    }
}
