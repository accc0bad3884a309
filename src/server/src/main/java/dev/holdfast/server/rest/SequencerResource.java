package dev.holdfast.server.rest;

import dev.holdfast.protocol.Call;
import dev.holdfast.server.service.Answer;
import dev.holdfast.server.service.LockService;
import jakarta.ejb.EJB;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** The calls on sequencers, alone or in a batch. */
@Path("/")
@ApplicationScoped
public class SequencerResource {
    @EJB
    private LockService locks;

    @POST
    @Path("acquire")
    public CompletionStage<Response> acquire() {
        return run("acquire");
    }

    @POST
    @Path("sequencers")
    public CompletionStage<Response> enqueue() {
        return run("sequencers");
    }

    @POST
    @Path("keep-alive")
    public CompletionStage<Response> keepAlive() {
        return run("keep-alive");
    }

    @POST
    @Path("release")
    public CompletionStage<Response> release() {
        return run("release");
    }

    @POST
    @Path("revoke")
    public CompletionStage<Response> revoke() {
        return run("revoke");
    }

    @POST
    @Path("in-use")
    public CompletionStage<Response> inUse() {
        return run("in-use");
    }

    @POST
    @Path("validate")
    public CompletionStage<Response> validate() {
        return run("validate");
    }

    private CompletionStage<Response> run(String name) {
        try {
            ApiRequest request = ApiRequest.current();
            Call call = Call.read(name, request.body());
            CompletableFuture<Answer> answer = locks.run(request.caller(), new Commands(request).of(call));
            return request.replyWhen(answer, done -> new CallReplies(request, false).of(call, done));
        } catch (RuntimeException e) {
            return CompletableFuture.completedFuture(CallReplies.failure(e).toResponse());
        }
    }

    @POST
    @Path("batch")
    public CompletionStage<Response> batch() {
        ApiRequest request = ApiRequest.current();
        byte[] body = request.bodyBytes();
        Batch batch = new Batch(request);
        return request.replyWhen(locks.runAll(body, () -> batch.read(body)).thenCompose(Batch::settled), batch::reply);
    }
}
