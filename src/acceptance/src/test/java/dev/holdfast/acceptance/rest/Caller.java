package dev.holdfast.acceptance.rest;

import static dev.holdfast.testkit.Patience.eventually;

import dev.holdfast.protocol.LineEntry;
import dev.holdfast.protocol.LockInfo;
import dev.holdfast.testkit.EventStream;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Rest;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** One client's calls, by name. {@code more} is further fields of the body, as name, value, name, value. */
public record Caller(String id, Rest rest) {
    /** Long enough that a wait ends by a grant, and short enough that a failing test ends. */
    public static final long LONG_WAIT_MS = 90_000;

    public Reply acquire(String lock, Object... more) {
        return rest.post("acquire", with(more, "lock", lock));
    }

    /** Acquires a lock that must be free. */
    public Reply hold(String lock, Object... more) {
        return acquire(lock, more).expect(200);
    }

    /** Acquires a lock, waiting for it if need be. */
    public Reply holdWhenFree(String lock, Object... more) {
        return hold(lock, with(more, "waitMs", LONG_WAIT_MS));
    }

    /** Asks for a lock that must be busy, and returns why it is. */
    public String whyBusy(String lock, Object... more) {
        return acquire(lock, more).expect(409, "busy").string("reason");
    }

    /** Starts a waiting acquire, and returns once it has its place in line. */
    public CompletableFuture<Reply> startWaiting(String lock, Object... more) {
        return startWaitingOn(lock, with(more, "lock", lock));
    }

    /** As {@link #startWaiting}, for a body that names several locks, of which this is one. */
    public CompletableFuture<Reply> startWaitingOn(String lock, Object... fields) {
        long number = inspect(lock).nextSequencer();
        CompletableFuture<Reply> reply = rest.postAsync("acquire", with(fields, "waitMs", LONG_WAIT_MS));
        eventually().until(() -> reply.isDone() || inspect(lock).nextSequencer() > number);
        return reply;
    }

    public Reply enqueue(String lock, Object... more) {
        return rest.post("sequencers", with(more, "lock", lock)).expect(201);
    }

    public Reply lockWith(String token, Object... more) {
        return rest.post("acquire", with(more, "token", token));
    }

    public Reply keepAlive(String token, Object... more) {
        return rest.post("keep-alive", with(more, "token", token));
    }

    public Reply release(String token) {
        return rest.post("release", "token", token);
    }

    /** Releases a hold that must be live. */
    public void finish(Reply hold) {
        release(hold.expect(200).token()).expect(200);
    }

    public Reply revoke(String token) {
        return rest.post("revoke", "token", token);
    }

    /** Asks whether the token proves that this caller holds the lock. */
    public Reply validate(String token, String lock, Object... more) {
        return rest.post("validate", with(more, "token", token, "lock", lock, "clientId", id));
    }

    public Reply evict(String lock, Object... more) {
        return rest.post("evict", with(more, "lock", lock));
    }

    public Reply create(String lock, Object... settings) {
        return rest.putLock(lock, settings).expect(201);
    }

    public Reply look(String lock) {
        return rest.get("lock", "name", lock);
    }

    public Reply delete(String lock) {
        return rest.delete("lock", "name", lock);
    }

    public LockInfo inspect(String lock) {
        return LockInfo.read(look(lock).expect(200).json());
    }

    /** The lock's one holder. */
    public LineEntry holderOf(String lock) {
        List<LineEntry> holders = inspect(lock).holders();
        if (holders.size() != 1) {
            throw new AssertionError("Expected one holder of " + lock + " but found " + holders);
        }
        return holders.get(0);
    }

    public String newLease(long ttlMs) {
        return rest.post("leases", "ttlMs", ttlMs).expect(201).string("lease");
    }

    public Reply renewLease(String lease) {
        return rest.post("leases/" + lease + "/keep-alive");
    }

    /** Opens a lease's stream, and returns once it has sent the present state. */
    public EventStream listen(String lease) {
        return rest.events("leases/" + lease + "/events").awaitReady();
    }

    public Reply batch(Object... calls) {
        return rest.post("batch", "calls", Arrays.asList(calls));
    }

    private static Object[] with(Object[] more, Object... fields) {
        return Stream.concat(Arrays.stream(fields), Arrays.stream(more)).toArray();
    }
}
