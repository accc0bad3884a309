package dev.holdfast.client;

import dev.holdfast.protocol.Call;
import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.HistoryPage;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.JsonValue;
import dev.holdfast.protocol.Limits;
import dev.holdfast.protocol.LockInfo;
import dev.holdfast.protocol.LockPage;
import dev.holdfast.protocol.LockSettings;
import dev.holdfast.protocol.Mode;
import dev.holdfast.protocol.SequencerInfo;
import dev.holdfast.protocol.Terms;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The REST API as typed calls, with the client's retries, fail-over and authentication. Nothing here is cached or
 * renewed: a sequencer lives for its own time, also after the client is closed, and keeping it alive is up to the
 * caller.
 *
 * <p>Each call throws {@link IllegalArgumentException} for a value outside the service's limits, {@link
 * ServiceUnavailableException} if no server answers, and {@link HoldfastException} for a refusal other than those that
 * its result describes. A request under way cannot be interrupted.
 */
public final class RestApi {
    private final Engine engine;
    private final Transport transport;

    RestApi(Engine engine) {
        this.engine = engine;
        this.transport = engine.transport;
    }

    /** Takes a sequencer and locks with it, waiting up to 5 minutes. Terms with no {@code claimId} get a new one. */
    public Reply<Attempt> acquire(String name, Terms terms, Duration wait) {
        Terms retryable = withClaimId(terms);
        return attempt(wait, waitMs -> new Call.Acquire(name, retryable, waitMs));
    }

    /** Takes several locks, all or none. Each has a token of its own, to renew and release. */
    public Reply<Attempt> acquireAll(List<String> names, Terms terms, Duration wait) {
        Terms retryable = withClaimId(terms);
        return attempt(wait, waitMs -> new Call.Acquire(names, true, retryable, waitMs, false, false));
    }

    /** Takes a place in line without asking for the lock yet. */
    public Reply<SequencerInfo> enqueue(String name, Terms terms) {
        return reply(post(Arguments.checked(() -> new Call.Enqueue(name, withClaimId(terms)))), SequencerInfo::read);
    }

    /** Locks with a sequencer, and renews it. Go on with the token in the reply, whether granted or not. */
    public Reply<Attempt> lock(String token, Duration wait) {
        return attempt(wait, waitMs -> new Call.Lock(token, waitMs));
    }

    /**
     * Renews a sequencer. Go on with the token in the reply. After the code {@code ENDED}, stop: it is gone for good.
     *
     * @param ttl from 1 s to 24 h; null for as long as last time
     */
    public Reply<SequencerInfo> keepAlive(String token, @Nullable Duration ttl) {
        Long ttlMs = ttl == null ? null : Arguments.between("The ttl", ttl, Limits.MIN_TTL_MS, Limits.MAX_TTL_MS);
        return reply(post(new Call.KeepAlive(token, ttlMs)), SequencerInfo::read);
    }

    /** Ends a hold. False if it was over already, which may be the work of an attempt whose reply was lost. */
    public Reply<Boolean> release(String token) {
        return ending(new Call.Release(token), "released");
    }

    /** Gives up a sequencer, held or not. False if it was over already. */
    public Reply<Boolean> revoke(String token) {
        return ending(new Call.Revoke(token), "revoked");
    }

    /** Asks whether the token proves that the client with this id holds the lock exclusively now. */
    public Reply<Validation> validate(String token, String name, String clientId) {
        return validate(token, name, clientId, Mode.EXCLUSIVE);
    }

    /** Asks whether the token proves that the client with this id holds the lock in this mode now. */
    public Reply<Validation> validate(String token, String name, String clientId, Mode mode) {
        Response response =
                transport.send(post(Arguments.checked(() -> new Call.Validate(token, name, clientId, mode))));
        return new Reply<>(response.json().has("valid") ? response : response.orThrow(), Validation::read);
    }

    /** Creates a lock (status 201) or replaces all its settings (200). It then stays until it is deleted. */
    public Reply<LockInfo> create(String name, LockSettings settings) {
        Request request = new Request("PUT", "/lock", settings::toJson, true);
        return reply(request.with("name", Arguments.name(name)), LockInfo::read);
    }

    /** A lock's settings, holders and line. An unknown name is refused with {@code NO_SUCH_LOCK}. */
    public Reply<LockInfo> inspect(String name) {
        return reply(Request.get("/lock").with("name", Arguments.name(name)), LockInfo::read);
    }

    /**
     * Deletes a lock, first giving it back if it is idle in this client's cache. It is refused with {@code IN_USE} while
     * anyone holds or waits, and with {@code NO_SUCH_LOCK} if it is gone already.
     */
    public Reply<Boolean> delete(String name) {
        engine.evictFromCache(Arguments.name(name));
        return reply(Request.delete("/lock").with("name", name), json -> true);
    }

    /**
     * One page of locks, in byte order. Any argument may be null.
     *
     * @param state {@code locked} or {@code unlocked}
     * @param after the {@code next} of the page before
     */
    public Reply<LockPage> list(
            @Nullable String prefix, @Nullable String state, @Nullable Integer limit, @Nullable String after) {
        Request request = Request.get("/locks")
                .with("prefix", prefix)
                .with("state", state)
                .with("limit", limit)
                .with("after", after);
        return reply(request, LockPage::read);
    }

    /**
     * One page of finished holds, newest first. Any argument may be null.
     *
     * @param before the {@code next} of the page before
     */
    public Reply<HistoryPage> history(@Nullable String name, @Nullable Integer limit, @Nullable Long before) {
        Request request = Request.get("/history")
                .with("name", name == null ? null : Arguments.name(name))
                .with("limit", limit)
                .with("before", before);
        return reply(request, HistoryPage::read);
    }

    /**
     * Evicts a sequencer, as an administrator, and returns the numbers evicted. It is not repeated once it may have
     * arrived, for that could evict the next holder: after a {@link ServiceUnavailableException}, {@link #inspect} first.
     *
     * @param sequencer null for the holders
     * @param now whether to grant the lock on without waiting for the holder to stop, so that the two may overlap
     */
    public Reply<List<Long>> evict(String name, @Nullable Long sequencer, boolean now) {
        Arguments.name(name);
        JsonValue body =
                out -> out.put("lock", name).put("sequencer", sequencer).flag("now", now);
        return reply(Request.post("/evict", body).once(), json -> json.numbers("evicted"));
    }

    /** Has the service sign tokens with a new key, as an administrator, and returns its id. Live tokens stay good. */
    public Reply<String> rotateKey() {
        return reply(Request.post("/rotate-key", out -> {}).once(), json -> json.string("kid"));
    }

    private Reply<Attempt> attempt(Duration wait, LongFunction<Call> call) {
        long waitMs = Arguments.between("The wait", wait, 0, Limits.MAX_WAIT_MS);
        Arguments.checked(() -> call.apply(waitMs));
        long waitUntil = System.nanoTime() + waitMs * Nanos.MILLISECOND;
        Request.Body body = () -> call.apply(Nanos.millisUntil(waitUntil)).toJson();
        Response response = transport.send(new Request("POST", "/acquire", body, true), waitUntil);
        return new Reply<>(unless(ErrorCode.BUSY, response), Attempt::read);
    }

    private Reply<Boolean> ending(Call call, String field) {
        Response response = unless(ErrorCode.ENDED, transport.send(post(call)));
        return new Reply<>(response, json -> response.status() < 300 && Response.requiredFlag(json, field));
    }

    private <T> Reply<T> reply(Request request, Function<JsonObject, T> reader) {
        return new Reply<>(transport.send(request).orThrow(), reader);
    }

    /** Throws any refusal but the expected one. */
    private static Response unless(ErrorCode expected, Response response) {
        return expected.text().equals(response.json().optionalString("code")) ? response : response.orThrow();
    }

    private static Request post(Call call) {
        return Request.post("/" + call.name(), call);
    }

    private static Terms withClaimId(Terms terms) {
        if (terms.claimId() != null) {
            return terms;
        }
        String claimId = UUID.randomUUID().toString();
        return new Terms(
                terms.ttlMs(), terms.lease(), claimId, terms.owner(), terms.note(), terms.mode(), terms.minHoldMs());
    }
}
