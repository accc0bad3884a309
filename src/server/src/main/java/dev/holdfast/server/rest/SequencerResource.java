package dev.holdfast.server.rest;

import dev.holdfast.core.Command;
import dev.holdfast.protocol.Call;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.JsonValue;
import dev.holdfast.protocol.Limits;
import dev.holdfast.protocol.ProblemException;
import dev.holdfast.server.service.Answer;
import dev.holdfast.server.service.LockService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.Suspended;
import jakarta.ws.rs.core.Context;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The calls on sequencers, alone or in a batch. */
@Path("/")
@ApplicationScoped
public class SequencerResource {
    @Inject
    private LockService locks;

    @POST
    @Path("acquire")
    public void acquire(@Context HttpServletRequest http, @Suspended AsyncResponse response) {
        run("acquire", http, response);
    }

    @POST
    @Path("sequencers")
    public void enqueue(@Context HttpServletRequest http, @Suspended AsyncResponse response) {
        run("sequencers", http, response);
    }

    @POST
    @Path("keep-alive")
    public void keepAlive(@Context HttpServletRequest http, @Suspended AsyncResponse response) {
        run("keep-alive", http, response);
    }

    @POST
    @Path("release")
    public void release(@Context HttpServletRequest http, @Suspended AsyncResponse response) {
        run("release", http, response);
    }

    @POST
    @Path("revoke")
    public void revoke(@Context HttpServletRequest http, @Suspended AsyncResponse response) {
        run("revoke", http, response);
    }

    @POST
    @Path("in-use")
    public void inUse(@Context HttpServletRequest http, @Suspended AsyncResponse response) {
        run("in-use", http, response);
    }

    @POST
    @Path("validate")
    public void validate(@Context HttpServletRequest http, @Suspended AsyncResponse response) {
        run("validate", http, response);
    }

    private void run(String name, HttpServletRequest http, AsyncResponse response) {
        try {
            ApiRequest request = ApiRequest.of(http);
            Call call = Call.read(name, request.body());
            CompletableFuture<Answer> answer = locks.run(request.caller(), new Commands(request).of(call));
            request.replyWhen(answer, response, done -> new CallReplies(request, false).of(call, done));
        } catch (RuntimeException e) {
            response.resume(CallReplies.failure(e).toResponse());
        }
    }

    @POST
    @Path("batch")
    public void batch(@Context HttpServletRequest http, @Suspended AsyncResponse response) {
        ApiRequest request = ApiRequest.of(http);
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
        request.replyWhen(settled.handle((done, failure) -> answers.iterator()), response, next -> {
            List<JsonValue> bodies = new ArrayList<>(results.size());
            results.forEach(result -> bodies.add(result.apply(next).inBatch()));
            return Reply.ok(out -> out.put("results", bodies));
        });
    }
}
