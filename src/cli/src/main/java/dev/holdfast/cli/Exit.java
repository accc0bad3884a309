package dev.holdfast.cli;

/** Exit codes, which scripts rely on. */
final class Exit {
    static final int OK = 0;
    static final int REFUSED = 1;
    static final int USAGE = 2;
    static final int UNREACHABLE = 69;
    static final int BUSY = 75;
    static final int LOST = 76;
    static final int NOT_ALLOWED = 77;
    /** As in a shell, for the command that {@code run} was given. */
    static final int NOT_EXECUTABLE = 126;

    static final int NOT_FOUND = 127;
    /** As in a shell, to which the signal's number is added. */
    static final int SIGNALLED = 128;

    private Exit() {}
}
