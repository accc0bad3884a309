package dev.holdfast.testkit;

import dev.holdfast.protocol.JsonObject;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodySubscribers;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Flow;
import java.util.function.Predicate;
import org.awaitility.core.ConditionFactory;

/** Collects server-sent events as they arrive. */
public final class EventStream implements AutoCloseable {
    /** One event; its name is {@code message} if the server gave none. */
    public record Event(String name, JsonObject data) {}

    private final List<Event> events = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    private volatile boolean ready;
    private volatile boolean ended;
    private int consumed;

    private EventStream() {}

    static EventStream open(HttpClient http, HttpRequest request) {
        EventStream stream = new EventStream();
        CompletableFuture<Integer> status = new CompletableFuture<>();
        var unused = http.sendAsync(request, response -> {
                    status.complete(response.statusCode());
                    return BodySubscribers.fromLineSubscriber(stream.new Parser());
                })
                .exceptionally(failure -> {
                    status.completeExceptionally(failure);
                    return null;
                });
        if (status.join() != 200) {
            throw new AssertionError("Expected an event stream from " + request.uri() + " but got " + status.join());
        }
        return stream;
    }

    /** Everything so far. */
    public List<Event> all() {
        return List.copyOf(events);
    }

    /** Waits until a lease's stream has sent the present state. */
    public EventStream awaitReady() {
        patiently("the ready comment").until(() -> ready);
        return this;
    }

    public void awaitEnd() {
        patiently("the end of the stream").until(() -> ended);
    }

    /** Waits for the next event of this name, passing over others. */
    public JsonObject next(String name) {
        return next(event -> event.name().equals(name));
    }

    /** Waits for a matching event that came after the one last returned. */
    public JsonObject next(Predicate<Event> wanted) {
        return patiently("a matching event")
                .until(() -> take(wanted), Optional::isPresent)
                .orElseThrow();
    }

    private synchronized Optional<JsonObject> take(Predicate<Event> wanted) {
        while (consumed < events.size()) {
            Event event = events.get(consumed++);
            if (wanted.test(event)) {
                return Optional.of(event.data());
            }
        }
        return Optional.empty();
    }

    private static ConditionFactory patiently(String what) {
        return Patience.eventually().alias(what).pollInterval(Duration.ofMillis(5));
    }

    @Override
    public void close() {
        subscription.join().cancel();
    }

    private final class Parser implements Flow.Subscriber<String> {
        private final StringBuilder data = new StringBuilder();
        private String name = "message";

        @Override
        public void onSubscribe(Flow.Subscription lines) {
            subscription.complete(lines);
            lines.request(Long.MAX_VALUE);
        }

        @Override
        public void onNext(String line) {
            String value = line.substring(line.indexOf(':') + 1).strip();
            if (line.startsWith("event:")) {
                name = value;
            } else if (line.startsWith("data:")) {
                data.append(value);
            } else if (line.startsWith(":") && value.equals("ready")) {
                ready = true;
            } else if (line.isEmpty() && !data.isEmpty()) {
                events.add(new Event(name, JsonObject.parse(data.toString())));
                name = "message";
                data.setLength(0);
            }
        }

        @Override
        public void onError(Throwable failure) {
            ended = true;
        }

        @Override
        public void onComplete() {
            ended = true;
        }
    }
}
