package dev.holdfast.server.rest;

import dev.holdfast.core.Command;
import dev.holdfast.protocol.Call;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.JsonValue;
import dev.holdfast.protocol.Limits;
import dev.holdfast.protocol.ProblemException;
import dev.holdfast.server.service.Answer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** One {@code POST /batch}: from its body to commands, and from their answers to its reply. */
final class Batch {
    private final Commands translator;
    private final CallReplies replies;
    /** Each result takes the next answer if its call became a command. */
    private final List<Function<Iterator<CompletableFuture<Answer>>, Reply>> results = new ArrayList<>();

    Batch(ApiRequest request) {
        translator = new Commands(request);
        replies = new CallReplies(request, true);
    }

    List<Command> read(byte[] json) {
        JsonObject body = JsonObject.parse(json).allowOnly(Set.of("calls"));
        List<JsonObject> items = body.objects("calls");
        if (!body.has("calls") || items.size() > Limits.CALLS_PER_BATCH) {
            throw ProblemException.invalid("calls must be a list of at most " + Limits.CALLS_PER_BATCH + " calls");
        }
        List<Command> commands = new ArrayList<>(items.size());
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
        return commands;
    }

    /** The same answers, once each has come or failed. */
    static CompletableFuture<List<CompletableFuture<Answer>>> settled(List<CompletableFuture<Answer>> answers) {
        return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
                .handle((done, failure) -> answers);
    }

    Reply reply(List<CompletableFuture<Answer>> answers) {
        Iterator<CompletableFuture<Answer>> next = answers.iterator();
        List<JsonValue> bodies = new ArrayList<>(results.size());
        results.forEach(result -> bodies.add(result.apply(next).inBatch()));
        return Reply.ok(out -> out.put("results", bodies));
    }
}
