package dev.holdfast.cli;

import dev.holdfast.client.LockClient;
import dev.holdfast.protocol.HistoryPage;
import dev.holdfast.protocol.Limits;
import dev.holdfast.protocol.LineEntry;
import dev.holdfast.protocol.LockInfo;
import dev.holdfast.protocol.LockPage;
import dev.holdfast.protocol.Mode;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that only look. */
final class ViewCommands {
    private ViewCommands() {}

    @Command(name = "who-has", description = "Show a lock's holders and its line.")
    static final class WhoHas extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "The lock.")
        private String name;

        @Override
        void run(LockClient client) {
            LockInfo lock = show(client.api().inspect(name));
            Instant delayedUntil = lock.delayedUntil();
            say(name + " is " + (lock.locked() ? "locked" : "unlocked") + " (" + Wording.settings(lock.settings()) + ")"
                    + (delayedUntil == null ? "" : "; no grant for another " + Wording.until(delayedUntil)));
            Table table = new Table("SEQUENCER", "STATE", "CLIENT", "OWNER", "FENCE", "FOR", "EXPIRES IN", "NOTE");
            lock.holders().forEach(entry -> add(table, entry));
            lock.queue().forEach(entry -> add(table, entry));
            if (lock.locked() || !lock.queue().isEmpty()) {
                say(table);
            }
        }

        private static void add(Table table, LineEntry entry) {
            table.add(
                    entry.sequencer(),
                    entry.state()
                            + (entry.mode() == Mode.SHARED ? ",shared" : "")
                            + (entry.cached() ? ",cached" : "")
                            + (entry.evicted() ? ",evicted" : ""),
                    entry.clientId(),
                    entry.owner(),
                    entry.fence(),
                    Wording.since(entry.since()),
                    Wording.until(entry.expiresAt()),
                    entry.note());
        }
    }

    @Command(name = "next", description = "Print the number that a lock's next sequencer will get.")
    static final class Next extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "The lock.")
        private String name;

        @Override
        void run(LockClient client) {
            say(Long.toString(show(client.api().inspect(name)).nextSequencer()));
        }
    }

    @Command(name = "watch", description = "Print a lock's holders now and after each change.")
    static final class Watch extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "The lock.")
        private String name;

        @Override
        void run(LockClient client) throws InterruptedException {
            client.watch(name, lock -> {
                        String state = lock.locked() ? "held by " + Wording.holders(lock.holders()) : "unlocked";
                        stream(lock, Wording.time(Instant.now()) + "  " + state);
                    })
                    .await();
        }
    }

    /** A table that may take several pages of the API to fill. */
    abstract static class Paged extends ClientCommand {
        @Option(names = "--limit", paramLabel = "N", description = "The most rows to show (default: 100).")
        private int limit = Limits.DEFAULT_PAGE;

        abstract Table emptyTable();

        /** Adds the next page, of at most this many rows, and returns whether there is another. */
        abstract boolean addPage(LockClient client, Table table, int rows);

        @Override
        void run(LockClient client) {
            Limits.range("--limit", (long) limit, 1, Integer.MAX_VALUE);
            Table table = emptyTable();
            boolean more = true;
            while (more && table.size() < limit) {
                more = addPage(client, table, Math.min(limit - table.size(), Limits.MAX_PAGE));
            }
            say(table);
            if (more && !json) {
                Terminal.tell("There are more; raise --limit to see them");
            }
        }
    }

    @Command(name = "list", description = "List locks.")
    static final class ListLocks extends Paged {
        enum State {
            LOCKED,
            UNLOCKED
        }

        @Parameters(paramLabel = "PREFIX", arity = "0..1", description = "Only names that start so.")
        private @Nullable String prefix;

        @Option(names = "--state", paramLabel = "STATE", description = "Only locked or unlocked ones.")
        private @Nullable State state;

        private @Nullable String after;

        @Override
        Table emptyTable() {
            return new Table("NAME", "STATE", "HOLDERS", "IN LINE", "POLICY", "PERMITS");
        }

        @Override
        boolean addPage(LockClient client, Table table, int rows) {
            String wanted = state == null ? null : state.name().toLowerCase(Locale.ROOT);
            LockPage page = show(client.api().list(prefix, wanted, rows, after));
            for (LockPage.Summary lock : page.locks()) {
                table.add(
                        lock.name(),
                        lock.state(),
                        lock.holderCount(),
                        lock.queueLength(),
                        lock.policy(),
                        lock.permits());
            }
            after = page.next();
            return after != null;
        }
    }

    @Command(name = "history", description = "Show finished holds, newest first.")
    static final class History extends Paged {
        @Parameters(paramLabel = "NAME", arity = "0..1", description = "Only this lock's.")
        private @Nullable String name;

        private @Nullable Long before;

        @Override
        Table emptyTable() {
            return new Table("ENDED", "LOCK", "CLIENT", "OWNER", "FENCE", "WAITED", "HELD", "ENDING", "NOTE");
        }

        @Override
        boolean addPage(LockClient client, Table table, int rows) {
            HistoryPage page = show(client.api().history(name, rows, before));
            for (HistoryPage.FinishedHold hold : page.holds()) {
                table.add(
                        Wording.time(hold.endedAt()),
                        hold.lock(),
                        hold.clientId(),
                        hold.owner(),
                        hold.fence(),
                        Durations.format(Duration.ofMillis(hold.waitedMs())),
                        Durations.format(Duration.ofMillis(hold.heldMs())),
                        hold.ending() + (hold.evictedBy() == null ? "" : " by " + hold.evictedBy()),
                        hold.note());
            }
            before = page.next();
            return before != null;
        }
    }
}
