package dev.holdfast.faults.traffic;

import dev.holdfast.faults.history.Attempt;
import dev.holdfast.faults.history.Op;
import dev.holdfast.faults.history.Outcome;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.JsonValue;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Rest;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Sends one actor's REST calls. It moves to another node after a failure, and now and then for no reason. */
final class RestCaller {
    /** Shorter than many faults, so that calls do time out and are applied later. */
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    private static final int TRIES = 60;

    final Actor actor;
    private final List<Rest> nodes;
    private int current;

    RestCaller(Actor actor, List<Rest> nodes) {
        this.actor = actor;
        this.nodes = nodes;
    }

    RestCaller helper() {
        return new RestCaller(actor.helper(), nodes);
    }

    Rest anyNode() {
        return actor.pick(nodes).withTimeout(TIMEOUT);
    }

    /** @param waitMs how long the service may rightly keep the call */
    Answer send(long waitMs, Function<Rest, Reply> request) {
        if (actor.chance(30)) {
            current = actor.random().nextInt(nodes.size());
        }
        Answer answer;
        try {
            answer = Answer.of(request.apply(nodes.get(current).withTimeout(TIMEOUT.plusMillis(waitMs))));
        } catch (UncheckedIOException e) {
            answer = Answer.unknown(String.valueOf(e.getMessage()));
        }
        if (answer.outcome() == Outcome.UNKNOWN) {
            current = (current + 1) % nodes.size();
        }
        return answer;
    }

    /** Sends and records a call about no claim. */
    Answer other(String lock, Function<Rest, Reply> request) {
        return record(actor.attempt(Op.OTHER, lock, 0), request);
    }

    Answer record(Attempt attempt, Function<Rest, Reply> request) {
        Answer answer = send(0, request);
        actor.journal().add(attempt.detail(answer.detail()).end(answer.outcome()));
        return answer;
    }

    /** Sends and records one call, which may be about several claims. */
    Answer send(Step step) {
        List<Attempt> attempts = step.begin();
        Answer answer = send(
                step.waitMs(),
                node -> node.send("POST", step.path(), step.body().toJsonText()));
        step.end(attempts, answer);
        return answer;
    }

    /** Repeats a call until it has an answer, or the outage has gone on for too long. */
    Answer insist(Step step) throws InterruptedException {
        return insist(() -> send(step));
    }

    Answer insist(Supplier<Answer> call) throws InterruptedException {
        Answer answer = call.get();
        for (int tries = 1; tries < TRIES && answer.outcome() == Outcome.UNKNOWN; tries++) {
            actor.pause(Math.min(20 * tries, 400));
            answer = call.get();
        }
        return answer;
    }

    /** Sends the calls in one request, and returns those whose outcome is unknown. */
    List<Step> batch(List<Step> steps) {
        if (steps.isEmpty()) {
            return steps;
        }
        List<List<Attempt>> attempts = steps.stream().map(Step::begin).toList();
        List<JsonValue> calls = steps.stream().map(Step::inBatch).toList();
        Answer whole = send(0, node -> node.post("batch", "calls", calls));
        List<JsonObject> results = whole.body().objects("results");
        List<Step> unknown = new ArrayList<>();
        for (int i = 0; i < steps.size(); i++) {
            Answer answer = whole.ok() ? Answer.of(results.get(i).number("status"), results.get(i)) : whole;
            steps.get(i).end(attempts.get(i), answer);
            if (answer.outcome() == Outcome.UNKNOWN) {
                unknown.add(steps.get(i));
            }
        }
        return unknown;
    }

    void insistOnBatch(List<Step> steps) throws InterruptedException {
        List<Step> unknown = batch(steps);
        for (int tries = 1; tries < TRIES && !unknown.isEmpty(); tries++) {
            actor.pause(400);
            unknown = batch(unknown);
        }
    }
}
