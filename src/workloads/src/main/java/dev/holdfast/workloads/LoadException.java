package dev.holdfast.workloads;

/** A run has no valid result: the service failed, or broke a guarantee. */
public final class LoadException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public LoadException(String message) {
        super(message);
    }

    private LoadException(Throwable cause) {
        super(cause.toString(), cause);
    }

    public static LoadException of(Throwable failure) {
        return failure instanceof LoadException known ? known : new LoadException(failure);
    }
}
