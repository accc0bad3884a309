package dev.holdfast.server.rest;

import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.Limits;
import dev.holdfast.protocol.ProblemException;
import dev.holdfast.server.auth.Caller;
import dev.holdfast.server.service.Engine;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.container.AsyncResponse;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * An authenticated request.
 *
 * @param startNanos when the service began on it, from which {@code validForMs} counts
 */
record ApiRequest(Engine engine, HttpServletRequest http, Caller caller, Query query, long startNanos) {
    private static final String ATTRIBUTE = ApiRequest.class.getName();
    private static final String JOSE = "application/jose";
    /** About what a socket takes without waiting for its reader. */
    private static final int SHORT_REPLY_BYTES = 64 * 1024;

    void attach() {
        http.setAttribute(ATTRIBUTE, this);
    }

    /** The request, which may have these query parameters and no others. */
    static ApiRequest of(HttpServletRequest http, String... parameters) {
        if (!(http.getAttribute(ATTRIBUTE) instanceof ApiRequest request)) {
            throw new ProblemException(ErrorCode.UNAUTHENTICATED, "This call needs a bearer token");
        }
        request.query.allowOnly(parameters);
        return request;
    }

    /** The JSON body, whatever its declared type, since {@code curl -d} calls it a form. None is an empty object. */
    JsonObject body() {
        long declared = http.getContentLengthLong();
        byte[] bytes =
                declared > Limits.BODY_BYTES ? null : read(declared < 0 ? Limits.BODY_BYTES + 1 : (int) declared);
        if (bytes == null || bytes.length > Limits.BODY_BYTES) {
            throw new ProblemException(
                    ErrorCode.TOO_LARGE, "The body is over the limit of " + Limits.BODY_BYTES + " bytes");
        }
        String type = http.getContentType();
        if (type != null && type.regionMatches(true, 0, JOSE, 0, JOSE.length())) {
            bytes = engine.bearers().decrypt(bytes);
        }
        return bytes.length == 0 ? JsonObject.parse("{}") : JsonObject.parse(bytes);
    }

    private byte[] read(int most) {
        try {
            return http.getInputStream().readNBytes(most);
        } catch (IOException e) {
            throw ProblemException.invalid("The body could not be read to its end");
        }
    }

    /** Replies once the work is done, and not on the thread that finished it, which is the committer's. */
    <T> void replyWhen(CompletableFuture<T> work, AsyncResponse response, Function<T, Reply> render) {
        var unused = work.thenAcceptAsync(result -> send(render.apply(result), response), engine.replies())
                .exceptionallyAsync(
                        failure -> {
                            send(Reply.problem(failure), response);
                            return null;
                        },
                        engine.replies());
    }

    private void send(Reply reply, AsyncResponse response) {
        byte[] body = reply.body().toJson();
        if (body.length <= SHORT_REPLY_BYTES) {
            response.resume(reply.toResponse(body));
        } else {
            engine.streams().execute(() -> response.resume(reply.toResponse(body)));
        }
    }
}
