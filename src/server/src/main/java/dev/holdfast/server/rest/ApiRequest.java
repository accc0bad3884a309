package dev.holdfast.server.rest;

import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.ProblemException;
import dev.holdfast.server.auth.Caller;
import dev.holdfast.server.service.Engine;
import jakarta.ws.rs.core.Response;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An authenticated request.
 *
 * @param startNanos when the service began on it, from which {@code validForMs} counts
 */
record ApiRequest(Engine engine, Caller caller, Query query, RequestBody sent, long startNanos) {
    /** Injecting the request into each call costs Jersey more than the rules take. */
    private static final ThreadLocal<@Nullable ApiRequest> CURRENT = new ThreadLocal<>();

    /** About what a socket takes without waiting for its reader. */
    private static final int SHORT_REPLY_BYTES = 64 * 1024;

    /** Makes this thread's request known to the resources, or with null ends that. */
    static void setCurrent(@Nullable ApiRequest request) {
        CURRENT.set(request);
    }

    /** This thread's request, which may have these query parameters and no others. */
    static ApiRequest current(String... parameters) {
        ApiRequest request = CURRENT.get();
        if (request == null) {
            throw new ProblemException(ErrorCode.UNAUTHENTICATED, "This call needs a bearer token");
        }
        request.query.allowOnly(parameters);
        return request;
    }

    JsonObject body() {
        return JsonObject.parse(bodyBytes());
    }

    byte[] bodyBytes() {
        return sent.json(engine.bearers());
    }

    /**
     * The reply to work that may be done already, in which case the server need not suspend the request. If it is not,
     * the reply is written by another thread than the committer that finishes it.
     */
    <T> CompletionStage<Response> replyWhen(CompletableFuture<T> work, Function<T, Reply> render) {
        if (work.isDone()) {
            return CompletableFuture.completedFuture(
                    Reply.of(() -> render.apply(work.join())).toResponse());
        }
        CompletableFuture<Response> response = new CompletableFuture<>();
        var unused = work.thenAcceptAsync(result -> send(render.apply(result), response), engine.replies())
                .exceptionallyAsync(
                        failure -> {
                            send(Reply.problem(failure), response);
                            return null;
                        },
                        engine.replies());
        return response;
    }

    private void send(Reply reply, CompletableFuture<Response> response) {
        byte[] body = reply.body().toJson();
        if (body.length <= SHORT_REPLY_BYTES) {
            response.complete(reply.toResponse(body));
        } else {
            engine.streams().execute(() -> response.complete(reply.toResponse(body)));
        }
    }
}
