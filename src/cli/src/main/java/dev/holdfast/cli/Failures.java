package dev.holdfast.cli;

import dev.holdfast.launcher.LaunchException;
import dev.holdfast.protocol.ProblemException;

/** Turns whatever a command throws into one line and an exit code. */
final class Failures {
    private Failures() {}

    static int report(Exception thrown) {
        Failure failure = explain(thrown);
        Terminal.tell(String.valueOf(failure.getMessage()));
        return failure.exitCode();
    }

    private static Failure explain(Exception thrown) {
        String message = String.valueOf(thrown.getMessage());
        if (thrown instanceof Failure failure) {
            return failure;
        } else if (thrown instanceof ProblemException) {
            return Failure.usage(message);
        } else if (thrown instanceof LaunchException) {
            return new Failure(Exit.REFUSED, message);
        }
        return new Failure(Exit.REFUSED, thrown.toString());
    }
}
