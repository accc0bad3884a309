package dev.holdfast.acceptance.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.LineEntry;
import dev.holdfast.testkit.Job;
import dev.holdfast.testkit.Shell;
import dev.holdfast.testkit.TcpProxy;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RunIT extends CommandTest {
    /** Prints the ids of a shell that ignores SIGTERM, its child, an orphan in a new session and one with no mark. */
    private static final String STUBBORN_FAMILY = """
            trap '' TERM
            echo $$
            (setsid sleep 300 & echo $!)
            (env -i sleep 300 & echo $!)
            sleep 300 & echo $!
            echo started
            wait""";

    @Test
    void passesOnStreamsFenceAndExitCodeAndThenReleases() {
        String command = """
                cat; echo "$HOLDFAST_LOCK $HOLDFAST_FENCE $1"; echo oops >&2
                ./holdfast validate "$HOLDFAST_LOCK" --json; exit 7""";
        Job run = alice.holdfast("run", name, "--", "sh", "-c", command, "sh", "@holdfast --json")
                .input("typed\n")
                .expect(7);

        List<String> lines = run.out().lines().toList();
        long fence = JsonObject.parse(lines.get(2)).number("fence");
        assertThat(lines).startsWith("typed", name + " " + fence + " @holdfast --json");
        assertThat(run.err()).isEqualTo("oops\n");
        assertThat(bobAcquires().expect(200).fence()).isGreaterThan(fence);
    }

    @Test
    void keepsNamesAndArgumentsWholeInAnAsciiLocale() {
        String line = """
                word=$(printf 'caf\\303\\251')
                "$@" run "$NAME$word" -- sh -c 'echo "$HOLDFAST_LOCK $1 $LC_ALL"' sh "$word"
                """;

        assertThat(alice.with("LC_ALL", "C").sh(line).expect(0).out()).isEqualTo(name + "café café C\n");
        admin().get("lock", "name", name + "café").expect(200);
    }

    @Test
    void aBusyLockRunsNothingAndLeavesNoPlace() {
        bobAcquires().expect(200);

        assertThat(alice.holdfast("run", name, "--no-wait", "--", "touch", "ran")
                        .expectError(75))
                .contains("bob", "host-b");
        alice.holdfast("run", name, "--wait", "300ms", "--", "touch", "ran").expect(75);
        Job waiting = alice.holdfast("run", name, "--", "touch", "ran");
        awaitQueue(1);
        waiting.signal("TERM").expect(143);

        assertThat(lock().queue()).isEmpty();
        assertThat(directory.resolve("ran")).doesNotExist();
    }

    @Test
    void onATerminalItSaysWhoHoldsTheLockAndTheCommandCanReadTheKeyboard() {
        String token = bobAcquires().expect(200).token();
        Job run = alice.sh("script -qec './holdfast run $NAME -- sed -n \"s/^/read /p;q\" /dev/tty' /dev/null");

        assertThat(run.awaitOut("number 1 in line").out()).contains("bob", "host-b", "nightly");
        as("bob").post("release", "token", token).expect(200);

        run.type("yes\n").awaitOut("read yes").expect(0);
    }

    @Test
    void outlastsItsLeaseAndPassesOnASignal() {
        String command = "trap 'echo tidied; exit 3' TERM; sleep 7; echo started; sleep 300 & wait";
        Job run = alice.holdfast("run", name, "--ttl", "6s", "--", "sh", "-c", command)
                .awaitOut("started");
        bobAcquires().expect(409, "busy");

        assertThat(run.signal("TERM").expect(3).out()).endsWith("tidied\n");
        bobAcquires().expect(200);
    }

    @Test
    void ctrlCReachesTheCommandOnce() {
        String command = "trap 'echo interrupted' INT; echo started; sleep 300; sleep 1; exit 4";
        Job run = alice.with("COMMAND", command)
                .sh("script -qec 'exec ./holdfast run $NAME -- sh -c \"$COMMAND\"' /dev/null")
                .awaitOut("started");
        eventually().until(() -> run.process().descendants().anyMatch(child -> isCalled("300", child)));

        assertThat(run.type("\003").expect(4).out()).containsOnlyOnce("interrupted");
        bobAcquires().expect(200);
    }

    private static boolean isCalled(String argument, ProcessHandle process) {
        return List.of(process.info().arguments().orElse(new String[0])).contains(argument);
    }

    @Test
    void aKilledWatchdogIsReplaced() {
        Job run = startFamily(alice, "6s");
        ProcessHandle first = watchdog(run).orElseThrow();

        first.destroyForcibly();
        // Its timer, a child, shows that it has had its orders.
        eventually()
                .until(() -> watchdog(run)
                        .filter(next -> !next.equals(first) && next.children().count() > 0)
                        .isPresent());

        assertDeadBeforeTheNextHolder(run.signal("KILL"));
    }

    private static Optional<ProcessHandle> watchdog(Job run) {
        return run.process()
                .children()
                .filter(child -> isCalled("holdfast-watchdog", child))
                .findAny();
    }

    @Test
    void endsWhatTheCommandLeftRunningBeforeItReleases() {
        Job run = alice.holdfast("run", name, "--", "sh", "-c", "setsid sleep 300 & echo $!");

        assertThat(Job.isRunning(Long.parseLong(run.expect(0).out().strip()))).isFalse();
    }

    @Test
    void anEvictedCommandLeavesNoDescendant() {
        Job run = startFamily(alice, "6s");

        admin().post("evict", "lock", name).expect(200);

        assertDeadBeforeTheNextHolder(run);
        assertThat(run.expectError(76)).contains("evicted");
    }

    @Test
    void behindASilentProxyTheCommandIsDeadBeforeTheNextHolder() {
        try (TcpProxy proxy = proxy()) {
            Job run = startFamily(alice.with("HOLDFAST_URL", proxy.url()), "6s");

            proxy.goSilent();

            assertDeadBeforeTheNextHolder(run);
            run.expectError(76);
        }
    }

    @Test
    void whenRunIsKilledTheCommandIsDeadBeforeTheNextHolder() {
        assertDeadBeforeTheNextHolder(startFamily(alice, "6s").signal("KILL"));
    }

    @Test
    void whenRunIsFrozenTheCommandIsDeadBeforeTheNextHolder() {
        Job run = startFamily(alice, "6s").signal("STOP");

        assertDeadBeforeTheNextHolder(run);
        run.signal("CONT").expectError(76);
    }

    @Test
    void aCommandWithNoMarkIsEndedIfRunFreezesAsItStarts() {
        assertDeadBeforeTheNextHolder(startCommandThatSignalsRun("STOP"));
    }

    @Test
    void aCommandWithNoMarkIsEndedIfRunIsKilledAsItStarts() {
        assertDeadBeforeTheNextHolder(startCommandThatSignalsRun("KILL"));
    }

    private Job startCommandThatSignalsRun(String signal) {
        String command = "echo $$; echo started; kill -s %s $PPID; exec sleep 300".formatted(signal);
        return alice.through(List.of("setsid"))
                .holdfast("run", name, "--ttl", "6s", "--", "env", "-i", "/bin/sh", "-c", command)
                .awaitOut("started");
    }

    private Job startFamily(Shell shell, String ttl) {
        // Under setsid the tester's terminal, if any, is out of reach, as it is under cron.
        Job run = shell.through(List.of("setsid"))
                .holdfast("run", name, "--ttl", ttl, "--", "sh", "-c", STUBBORN_FAMILY)
                .awaitOut("started");
        assertThat(family(run)).hasSize(4).allMatch(Job::isRunning);
        return run;
    }

    private static List<Long> family(Job run) {
        return run.out()
                .lines()
                .takeWhile(line -> !line.equals("started"))
                .map(Long::valueOf)
                .toList();
    }

    private void assertDeadBeforeTheNextHolder(Job run) {
        as("bob").post("acquire", "lock", name, "waitMs", 30_000).expect(200);
        assertThat(family(run)).isNotEmpty().noneMatch(Job::isRunning);
    }

    @Test
    void aMinimumHoldMakesANightlyJobRunOnce() {
        String line = "\"$@\" run $NAME --no-wait --min-hold 20h -- echo backed up";

        assertThat(alice.sh(line).expect(0).out()).isEqualTo("backed up\n");
        assertThat(alice.sh(line).expectError(75)).contains("19h59m");
    }

    @Test
    void readersRunTogether() {
        as("bob").post("acquire", "lock", name, "mode", "shared").expect(200);

        alice.holdfast("run", name, "--shared", "--no-wait", "--", "sh", "-c", "echo started; cat")
                .awaitOut("started");

        assertThat(lock().holders()).extracting(LineEntry::clientId).containsExactly("bob", "alice");
    }

    @Test
    void holdsSeveralLocksAtOnce() {
        String other = uniqueName();
        Job run = alice.holdfast("run", other, name, "--", "sh", "-c", "echo $HOLDFAST_LOCK_2 $HOLDFAST_FENCE_2; cat")
                .awaitOut("\n");

        assertThat(run.out()).isEqualTo(name + " " + lock().holders().get(0).fence() + "\n");
        as("bob").post("acquire", "lock", other).expect(409, "busy");
        run.input("").expect(0);
        as("bob").post("acquire", "locks", List.of(name, other)).expect(200);
    }

    @Test
    void aMissingCommandTakesNoLock() {
        assertThat(alice.holdfast("run", name, "--min-hold", "1h", "--", "no-such-program")
                        .expectError(127))
                .contains("no-such-program");
        assertThat(alice.holdfast("run", name, "true").expectError(2)).contains("--");

        bobAcquires().expect(200);
    }
}
