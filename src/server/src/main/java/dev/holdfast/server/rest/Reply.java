package dev.holdfast.server.rest;

import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.JsonValue;
import dev.holdfast.protocol.ProblemException;
import dev.holdfast.server.store.StoreException;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.Map;
import java.util.function.Supplier;

/** A status and a JSON body, to be sent by itself or as one result of a batch. */
record Reply(int status, JsonValue body) {
    static final Reply NO_CONTENT = new Reply(204, out -> {});

    private static final System.Logger LOG = System.getLogger(Reply.class.getName());
    private static final MediaType PROBLEM = new MediaType("application", "problem+json");

    static Reply ok(JsonValue body) {
        return new Reply(200, body);
    }

    /** The reply that the work gives, or the problem that it throws. */
    static Reply of(Supplier<Reply> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            return problem(e);
        }
    }

    static Reply problem(ErrorCode code, String detail) {
        return problem(code.status(), code, detail, out -> {});
    }

    static Reply problem(int status, ErrorCode code, String detail, JsonValue more) {
        String title = Response.Status.fromStatusCode(status).getReasonPhrase();
        return new Reply(
                status,
                out -> more.writeFields(out.put("title", title)
                        .put("status", status)
                        .put("code", code.text())
                        .put("detail", detail)));
    }

    /** What to tell the caller of a failure, which containers and futures may have wrapped. */
    static Reply problem(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof ProblemException problem) {
                return problem(problem.code(), problem.detail());
            } else if (cause instanceof StoreException) {
                LOG.log(Level.DEBUG, "A call failed", cause);
                return problem(ErrorCode.UNAVAILABLE, StoreException.FOR_CALLERS);
            }
        }
        LOG.log(Level.ERROR, "A call failed", failure);
        return problem(ErrorCode.UNAVAILABLE, "The service could not carry out this call; its log says why");
    }

    JsonValue inBatch() {
        return isProblem() ? body : out -> body.writeFields(out.put("status", status));
    }

    Response toResponse() {
        return toResponse(body.toJson());
    }

    Response toResponse(byte[] json) {
        Response.ResponseBuilder response = Response.status(status);
        headers().forEach(response::header);
        return status == NO_CONTENT.status
                ? response.build()
                : response.type(type()).entity(json).build();
    }

    /** For where JAX-RS is not involved. */
    void send(HttpServletResponse response) throws IOException {
        byte[] json = body.toJson();
        response.setStatus(status);
        headers().forEach(response::setHeader);
        response.setContentType(type().getType() + '/' + type().getSubtype());
        response.setContentLength(json.length);
        response.getOutputStream().write(json);
    }

    private boolean isProblem() {
        return status >= 400;
    }

    private MediaType type() {
        return isProblem() ? PROBLEM : MediaType.APPLICATION_JSON_TYPE;
    }

    private Map<String, String> headers() {
        return switch (status) {
            case 401 -> Map.of("WWW-Authenticate", "Bearer");
            case 413 -> Map.of("Connection", "close");
            case 429, 503 -> Map.of("Retry-After", "1");
            default -> Map.of();
        };
    }
}
