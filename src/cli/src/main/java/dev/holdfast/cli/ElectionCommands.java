package dev.holdfast.cli;

import dev.holdfast.client.Election;
import dev.holdfast.client.Hold;
import dev.holdfast.client.LockClient;
import dev.holdfast.client.LossReason;
import dev.holdfast.protocol.JsonValue;
import dev.holdfast.protocol.LineEntry;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Leader election: the leader is the holder of a lock, and its note says where to find it. */
final class ElectionCommands {
    private ElectionCommands() {}

    @Command(name = "campaign", description = "Wait to be elected, then lead until stopped or told to resign.")
    static final class Campaign implements Callable<Integer> {
        @Parameters(paramLabel = "NAME", description = "The election.")
        private String name;

        @Option(
                names = "--note",
                required = true,
                paramLabel = "TEXT",
                description = "What observers see: an address, say.")
        private String note;

        @Mixin
        private LeaseOptions lease;

        @Mixin
        private Connection connection;

        @Override
        public Integer call() throws IOException {
            Thread main = Thread.currentThread();
            Signals.onStop(signal -> main.interrupt());
            try (LockClient client = lease.client(connection);
                    Hold term = client.election(name).campaign(note)) {
                lead(client, term, connection.savedTokens(lease.owner()));
            } catch (InterruptedException resigned) {
                Terminal.tell("Resigned from " + name);
            }
            return Exit.OK;
        }

        private void lead(LockClient client, Hold term, SavedTokens tokens) throws IOException, InterruptedException {
            BlockingQueue<LossReason> loss = new ArrayBlockingQueue<>(1);
            term.onLost(loss::add);
            tokens.save(client.api(), name, term.sequencer(), term.token());
            Terminal.print("Leading " + name + " with fence " + term.fence());
            try {
                LossReason reason = loss.take();
                if (reason != LossReason.REVOKED) {
                    throw new Failure(Exit.LOST, "Lost the lead of " + name + ": " + Wording.loss(reason));
                }
            } finally {
                tokens.forget(name, term.token());
            }
        }
    }

    @Command(name = "resign", description = "End the lead of a campaign that runs on this machine.")
    static final class Resign extends SequencerCommands.Revoke {}

    @Command(name = "observe", description = "Print the leader's note, now and after each change.")
    static final class Observe extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "The election.")
        private String name;

        @Option(names = "--once", description = "Print the present leader's, or exit 1 if nobody leads.")
        private boolean once;

        @Override
        void run(LockClient client) throws InterruptedException {
            Election election = client.election(name);
            if (once) {
                print(election.leader().orElseThrow(() -> new Failure(Exit.REFUSED, "Nobody leads " + name)));
            } else {
                election.observe((Optional<LineEntry> leader) -> print(leader.orElse(null)))
                        .await();
            }
        }

        private void print(@Nullable LineEntry leader) {
            JsonValue nobody = out -> {};
            stream(
                    leader == null ? nobody : leader,
                    leader == null ? "" : Objects.requireNonNullElse(leader.note(), leader.clientId()));
        }
    }
}
