package dev.holdfast.protocol;

/** A refusal whose message is fit to show to the caller. It is an outcome, so it has no stack trace. */
public final class ProblemException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;

    public ProblemException(ErrorCode code, String detail) {
        super(detail, null, false, false);
        this.code = code;
    }

    public static ProblemException invalid(String detail) {
        return new ProblemException(ErrorCode.INVALID, detail);
    }

    public ErrorCode code() {
        return code;
    }

    public String detail() {
        return String.valueOf(getMessage());
    }
}
