package dev.holdfast.dist;

import static dev.holdfast.testkit.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.launcher.Ports;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.testkit.Job;
import dev.holdfast.testkit.Programs;
import dev.holdfast.testkit.Project;
import dev.holdfast.testkit.SelfSignedKey;
import dev.holdfast.testkit.Shell;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code serve}, from the archive, unpacked outside the checkout. */
class ServeIT {
    private static final String STARTED = "Ctrl-C stops it";
    private static final String NOBODY = "65534";

    private static Path script;

    @TempDir
    private Path directory;

    private Shell shell;
    private final String port = Integer.toString(Ports.free());

    @BeforeAll
    static void unpack(@TempDir Path installed) throws IOException {
        Files.setPosixFilePermissions(installed, PosixFilePermissions.fromString("rwxr-xr-x"));
        script = Packages.unpackArchive(Files.createDirectory(installed.resolve("my programs")));
    }

    @BeforeEach
    void openShell() {
        shell = new Shell(script, directory).with("HOLDFAST_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    }

    @AfterEach
    void closeShell() {
        shell.close();
    }

    @Test
    void servesKeepsAHoldThroughSigkillAndStopsOnSigterm() throws IOException {
        Job first = shell.holdfast("serve", "-p", port, "-l", "slim").awaitOut(STARTED);
        assertThat(first.out()).contains("http://127.0.0.1:" + port, "/console/#token=");
        assertThat(first.out() + first.err()).as("a token in a log").doesNotContain("eyJ");
        assertThat(Files.getPosixFilePermissions(directory.resolve("home")))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));

        String curl = first.out()
                .lines()
                .filter(line -> line.contains("curl "))
                .findFirst()
                .orElseThrow();
        assertThat(JsonObject.parse(shell.sh(curl).expect(0).out()).flag("granted"))
                .isTrue();
        assertThat(json("who-has", "demo").string("policy")).isEqualTo("slim");
        assertThat(shell.holdfast("serve", "-p", "" + Ports.free()).expectError(1))
                .contains("Another serve", ":" + port);
        long fence = json("acquire", "kept", "--ttl", "1h").number("fence");

        long postmaster = Long.parseLong(Files.readString(directory.resolve("home/postgres/postgres.pid"))
                .strip());
        ProcessHandle.of(postmaster).orElseThrow().destroyForcibly();
        eventually().until(() -> first.err().contains("PostgreSQL has ended"));
        assertThat(shell.holdfast("validate", "kept").expect(0).out()).contains("" + fence);

        List<ProcessHandle> orphans = first.process().descendants().toList();
        first.signal("KILL");
        first.process().onExit().join();
        Job second = shell.holdfast("serve", "-p", port).awaitOut(STARTED);
        assertThat(orphans).isNotEmpty().noneMatch(orphan -> Job.isRunning(orphan.pid()));
        assertThat(json("validate", "kept").number("fence")).isEqualTo(fence);
        shell.holdfast("acquire", "kept", "--owner", "other").expect(75);

        List<ProcessHandle> children = second.process().descendants().toList();
        second.signal("TERM").expect(0);
        eventually().until(() -> children.stream().noneMatch(child -> Job.isRunning(child.pid())));
        assertThat(shell.holdfast("list").expectError(69)).contains("holdfast serve");
    }

    @Test
    void servesHttpsAsAnOrdinaryUserAndPrintsASignInLinkOnATerminal() throws IOException {
        SelfSignedKey key = SelfSignedKey.create(directory);
        Shell user = asOrdinaryUser(shell.with("HOLDFAST_KEYSTORE_PASSWORD", key.password()));
        Job serve = user.with("KEY", key.file())
                .sh("script -qec \"exec $(printf \"'%s' \" \"$@\") serve -p " + port + " --keystore $KEY\" /dev/null")
                .awaitOut(STARTED);
        String url = "https://127.0.0.1:" + port;
        String admin = serve.out().replaceFirst("(?s).*" + url + "/console/#token=(\\S+).*", "$1");

        assertThat(user.holdfast("list").expectError(69)).containsIgnoringCase("certif");
        Programs.run(
                Project.jdkTool("keytool"),
                "-exportcert",
                "-rfc",
                "-keystore",
                key.file().toString(),
                "-storepass",
                key.password(),
                "-file",
                directory.resolve("server.pem").toString());
        user.holdfast("run", "x", "--ca-cert", "server.pem", "--", "true").expect(0);
        user.with("HOLDFAST_AUTH", admin)
                .with("HOLDFAST_CA_CERT", "server.pem")
                .holdfast("rotate-key")
                .expect(0);
        assertThat(Files.readString(directory.resolve("home/server/server.log")))
                .doesNotContain(admin, key.password());

        serve.type("\003").awaitOut("Stopping").expect(0);
    }

    private Shell asOrdinaryUser(Shell tester) {
        if (!Programs.run("id", "-u").strip().equals("0")) {
            return tester;
        }
        Programs.run("chown", "-R", NOBODY, directory.toString());
        return tester.through(List.of("setpriv", "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups"));
    }

    @Test
    void aFailedDeploymentIsReportedWithItsCause() throws IOException {
        Path plugins = Files.createDirectory(directory.resolve("plugins"));
        Files.copy(Packages.built("fair-share", "holdfast-fair-share.jar"), plugins.resolve("fair-share.jar"));

        Job serve = shell.holdfast("serve", "-p", port, "--plugins", "plugins", "-l", "lottery");

        assertThat(serve.expect(1).err().lines().toList())
                .last()
                .asString()
                .contains("Holdfast cannot start", "lottery", "fifo", "fair-share");
    }

    @Test
    void aTakenPortIsOneLine() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String number = Integer.toString(taken.getLocalPort());
            assertThat(shell.holdfast("serve", "-p", number).expectError(1)).contains(number, "in use");
        }
    }

    @Test
    void anUnreachableDatabaseIsOneLineWithNoPassword() {
        String database = "jdbc:postgresql://127.0.0.1:" + Ports.free() + "/locks";
        Job serve =
                shell.with("HOLDFAST_DB_URL", database + "?password=hunter2").holdfast("serve", "-p", port);

        assertThat(serve.expectError(69)).contains(database, "refused").doesNotContain("hunter2");
    }

    @Test
    void plainHttpOffLoopbackIsRefused() throws IOException {
        // The port is taken, so that nothing listens off loopback even if the refusal is missing.
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Job serve = shell.holdfast("serve", "-p", "" + taken.getLocalPort(), "--bind", "0.0.0.0");
            assertThat(serve.expectError(2)).contains("--keystore", "--behind-proxy");
        }
    }

    private JsonObject json(String... arguments) {
        return JsonObject.parse(shell.sh("\"$@\" --json " + String.join(" ", arguments))
                .expect(0)
                .out());
    }
}
