package dev.holdfast.server.rest;

import static dev.holdfast.protocol.ProblemException.invalid;
import static java.util.Objects.requireNonNullElse;

import dev.holdfast.core.Command;
import dev.holdfast.core.Configure;
import dev.holdfast.core.Delete;
import dev.holdfast.core.Evict;
import dev.holdfast.core.Inspect;
import dev.holdfast.core.Outcome;
import dev.holdfast.core.Rules;
import dev.holdfast.core.Settings;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.Limits;
import dev.holdfast.protocol.LockSettings;
import dev.holdfast.server.auth.Caller;
import dev.holdfast.server.auth.Role;
import dev.holdfast.server.service.LockService;
import jakarta.ejb.EJB;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.sse.Sse;
import jakarta.ws.rs.sse.SseEventSink;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The calls on locks as a whole. */
@Path("/")
@ApplicationScoped
public class LockResource {
    @EJB
    private LockService locks;

    @GET
    @Path("lock")
    public CompletionStage<Response> inspect() {
        ApiRequest request = ApiRequest.current("name");
        return run(request, new Inspect(nameFor(Role.READ, request)));
    }

    @PUT
    @Path("lock")
    public CompletionStage<Response> configure() {
        ApiRequest request = ApiRequest.current("name");
        Caller caller = request.caller();
        String name = nameFor(Role.LOCK, request);
        Settings settings = settings(
                LockSettings.read(request.body().allowOnly(LockSettings.FIELDS)),
                request.engine().settings().rules());
        return run(request, new Configure(name, settings, caller.clientId(), caller.may(Role.ADMIN, name)));
    }

    @DELETE
    @Path("lock")
    public CompletionStage<Response> delete() {
        ApiRequest request = ApiRequest.current("name");
        Caller caller = request.caller();
        String name = nameFor(Role.LOCK, request);
        return run(request, new Delete(name, caller.clientId(), caller.may(Role.ADMIN, name)));
    }

    @POST
    @Path("evict")
    public CompletionStage<Response> evict() {
        ApiRequest request = ApiRequest.current();
        JsonObject body = request.body().allowOnly(Set.of("lock", "sequencer", "now"));
        String name = Limits.name("lock", body.string("lock"));
        Long sequencer = body.optionalNumber("sequencer");
        Limits.range("sequencer", sequencer, 1, Long.MAX_VALUE);
        request.caller().require(Role.ADMIN, name);
        return run(
                request,
                new Evict(name, sequencer, body.flag("now"), request.caller().clientId()));
    }

    @GET
    @Path("locks")
    public CompletionStage<Response> list() {
        ApiRequest request = ApiRequest.current("prefix", "state", "limit", "after");
        Query query = request.query();
        return request.replyWhen(
                locks.list(
                        request.caller(),
                        query.text("prefix"),
                        locked(query.text("state")),
                        query.text("after"),
                        query.pageLimit()),
                Reply::ok);
    }

    @GET
    @Path("history")
    public CompletionStage<Response> history() {
        ApiRequest request = ApiRequest.current("name", "limit", "before");
        Query query = request.query();
        String name = query.has("name") ? nameFor(Role.READ, request) : null;
        long before = query.number("before", Long.MAX_VALUE, 1, Long.MAX_VALUE);
        return request.replyWhen(locks.history(request.caller(), name, before, query.pageLimit()), Reply::ok);
    }

    @GET
    @Path("watch")
    @Produces(MediaType.SERVER_SENT_EVENTS)
    public void watch(@Context SseEventSink sink, @Context Sse sse) {
        ApiRequest request = ApiRequest.current("name");
        locks.watch(nameFor(Role.READ, request), new WatchStream(request, sink, sse));
    }

    private static String nameFor(Role role, ApiRequest request) {
        String name = request.query().lockName();
        request.caller().require(role, name);
        return name;
    }

    private CompletionStage<Response> run(ApiRequest request, Command command) {
        return request.replyWhen(locks.run(request.caller(), command), answer -> reply(answer.outcome()));
    }

    private static Reply reply(Outcome outcome) {
        if (outcome instanceof Outcome.Described lock) {
            return new Reply(lock.created() ? 201 : 200, Bodies.lock(lock));
        } else if (outcome instanceof Outcome.Standing evicted) {
            return Reply.ok(out -> out.put(
                    "evicted",
                    evicted.places().stream()
                            .map(place -> place.sequencer().number())
                            .toList()));
        }
        return outcome instanceof Outcome.Done ? Reply.NO_CONTENT : CallReplies.refusal(outcome);
    }

    private static Settings settings(LockSettings given, Rules rules) {
        String typed = requireNonNullElse(given.policy(), rules.defaults().policy());
        String policy = rules.policies()
                .canonicalName(typed)
                .orElseThrow(() -> invalid("Unknown policy " + JsonObject.quote(typed) + "; the known ones are "
                        + rules.policies().knownNames()));
        return new Settings(
                policy,
                requireNonNullElse(given.permits(), 1L).intValue(),
                requireNonNullElse(given.lockDelayMs(), 0L),
                given.maxHoldMs(),
                given.recallGraceMs());
    }

    private static @Nullable Boolean locked(String state) {
        return switch (state.toLowerCase(Locale.ROOT)) {
            case "" -> null;
            case "locked" -> true;
            case "unlocked" -> false;
            default -> throw invalid("state must be locked or unlocked, not " + JsonObject.quote(state));
        };
    }
}
