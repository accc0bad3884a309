package dev.holdfast.launcher;

/** Something could not be started or stopped. The message is one line that names the cause. */
public final class LaunchException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public LaunchException(String message) {
        super(message);
    }

    public LaunchException(String whatFailed, Exception cause) {
        super(whatFailed + ": " + cause.getClass().getSimpleName() + ": " + cause.getMessage(), cause);
    }
}
