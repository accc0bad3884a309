package dev.holdfast.cli;

import dev.holdfast.client.Attempt;
import dev.holdfast.client.HoldfastException;
import dev.holdfast.client.RestApi;
import dev.holdfast.protocol.SequencerInfo;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command whose token is saved for, or by, another command. */
abstract class SequencerCommand extends ClientCommand {
    @Option(
            names = "--owner",
            paramLabel = "TEXT",
            description = "Who, for who-has. Each owner has its own saved tokens.")
    @Nullable
    String owner;

    SavedTokens savedTokens() {
        return connection.savedTokens(owner);
    }

    /** Saves and describes a sequencer. The caller has it whatever happens here, and must get its token somehow. */
    void keep(RestApi api, SequencerInfo info) {
        String obstacle;
        try {
            boolean saved = savedTokens().save(api, info.lock(), info.sequencer(), info.token());
            obstacle = saved ? null : "an earlier one for this lock and --owner is still live";
        } catch (IOException | HoldfastException e) {
            obstacle = e.toString();
        }
        say(Wording.sequencer(info));
        if (obstacle != null) {
            Terminal.tell("The token was not saved (" + obstacle + "); pass it with --token");
            say(info.token());
        }
    }

    void keep(RestApi api, Attempt attempt, List<String> names) {
        attempt.sequencers().forEach(info -> keep(api, info));
        if (!attempt.granted()) {
            throw new Failure(Exit.BUSY, Wording.obstacle(api, names));
        }
    }
}
