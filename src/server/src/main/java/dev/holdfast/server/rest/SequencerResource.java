package dev.holdfast.server.rest;

import dev.holdfast.core.Command;
import dev.holdfast.protocol.Call;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.JsonValue;
import dev.holdfast.protocol.Limits;
import dev.holdfast.protocol.ProblemException;
import dev.holdfast.server.service.Answer;
import dev.holdfast.server.service.LockService;
import jakarta.ejb.EJB;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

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
        JsonObject body = request.body().allowOnly(Set.of("calls"));
        List<JsonObject> items = body.objects("calls");
        if (!body.has("calls") || items.size() > Limits.CALLS_PER_BATCH) {
            throw ProblemException.invalid("calls must be a list of at most " + Limits.CALLS_PER_BATCH + " calls");
        }
        Commands translator = new Commands(request);
        CallReplies replies = new CallReplies(request, true);
        List<Command> commands = new ArrayList<>(items.size());
        // Each result takes the next answer if its call became a command.
        List<Function<Iterator<CompletableFuture<Answer>>, Reply>> results = new ArrayList<>(items.size());
        for (JsonObject item : items) {
            try {
                Call call = Call.read(item.take("call"), item);
                commands.add(translator.of(call));
                results.add(answers ->
                        Reply.of(() -> replies.of(call, answers.next().join())));
            } catch (RuntimeException e) {
                results.add(answers -> CallReplies.failure(e));
            }
        }
        List<CompletableFuture<Answer>> answers = locks.runAll(commands);
        CompletableFuture<?> settled = CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new));
        return request.replyWhen(settled.handle((done, failure) -> answers.iterator()), next -> {
            List<JsonValue> bodies = new ArrayList<>(results.size());
            results.forEach(result -> bodies.add(result.apply(next).inBatch()));
            return Reply.ok(out -> out.put("results", bodies));
        });
    }
}
