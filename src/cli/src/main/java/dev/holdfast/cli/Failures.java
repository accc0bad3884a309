package dev.holdfast.cli;

import dev.holdfast.client.HoldfastException;
import dev.holdfast.launcher.LaunchException;
import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.ProblemException;
import java.io.UncheckedIOException;

/** Turns whatever a command throws into one line and an exit code. */
final class Failures {
    private Failures() {}

    static int report(Exception thrown, boolean json) {
        if (json && thrown instanceof HoldfastException refusal) {
            refusal.json().ifPresent(Terminal::print);
        }
        Failure failure = explain(thrown);
        Terminal.tell(String.valueOf(failure.getMessage()));
        return failure.exitCode();
    }

    private static Failure explain(Exception thrown) {
        String message = String.valueOf(thrown.getMessage());
        if (thrown instanceof Failure failure) {
            return failure;
        } else if (thrown instanceof HoldfastException refusal) {
            return new Failure(exitCode(refusal.code()), message);
        } else if (thrown instanceof ProblemException || thrown instanceof IllegalArgumentException) {
            return Failure.usage(message);
        } else if (thrown instanceof LaunchException || thrown instanceof UncheckedIOException) {
            return new Failure(Exit.REFUSED, message);
        }
        return new Failure(Exit.REFUSED, thrown.toString());
    }

    private static int exitCode(ErrorCode code) {
        return switch (code) {
            case INVALID, TOO_LARGE -> Exit.USAGE;
            case UNAVAILABLE, OVERLOADED, NOT_FOUND -> Exit.UNREACHABLE;
            case BUSY -> Exit.BUSY;
            case ENDED -> Exit.LOST;
            case UNAUTHENTICATED, FORBIDDEN, WRONG_CLIENT -> Exit.NOT_ALLOWED;
            default -> Exit.REFUSED;
        };
    }
}
