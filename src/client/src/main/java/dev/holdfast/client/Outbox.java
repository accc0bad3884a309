package dev.holdfast.client;

import dev.holdfast.protocol.Call;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.JsonValue;
import dev.holdfast.protocol.Limits;
import dev.holdfast.protocol.ProblemException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Gathers calls into batches, in order. A request costs far more than a call in it, so one batch is in flight at a time
 * and the next takes all that has queued meanwhile. Everything but {@link #send} runs under the guard.
 */
final class Outbox {
    private static final int MAX_CALLS = Limits.CALLS_PER_BATCH / 2;
    /** Leaves room for encryption, which adds a third. */
    private static final int MAX_BYTES = Limits.BODY_BYTES / 3 * 2;
    /** A batch that takes longer may be stuck on one lock or one server, and no longer holds up the next. */
    private static final long OVERTAKE_AFTER = 100 * Nanos.MILLISECOND;

    /** More than can start, retries included, in the 5 s for which the service lets a locked row hold up a batch. */
    private static final int MAX_IN_FLIGHT = 128;

    private static final long LONGEST_GATHERING = 2 * Nanos.MILLISECOND;

    private static final class Entry {
        final Errand errand;

        @Nullable
        Retries retries;

        Entry(Errand errand) {
            this.errand = errand;
        }
    }

    private static final class Batch {
        final List<Entry> entries = new ArrayList<>();
        final List<JsonValue> calls = new ArrayList<>();
        final long takenAt = System.nanoTime();
    }

    private final Guard guard;
    private final Transport transport;
    private final Queue<Entry> queue = new ArrayDeque<>();
    private final Queue<Entry> retrying = new ArrayDeque<>();
    private long dueAt;
    private int inFlight;
    private @Nullable Batch latest;
    private int blockedCallers;
    private int expectedCallers;
    private long gatherUntil;
    private @Nullable Future<?> alarm;
    private long alarmAt;
    private @Nullable Future<?> retryAlarm;

    Outbox(Guard guard, Transport transport) {
        this.guard = guard;
        this.transport = transport;
    }

    /** Sends the errand with the next request, and starts one for it if there is none within the delay. */
    void add(Errand errand, long delay) {
        enqueue(errand, delay);
        dispatch(false);
    }

    /** For a caller that will block on the outcome anyway, and so may as well send the batch itself. */
    void addForCaller(Errand errand) {
        enqueue(errand, 0);
        blockedCallers++;
        dispatch(true);
    }

    /** Stops waiting for a request to ride with. */
    void hurry() {
        dueAt = System.nanoTime();
        dispatch(false);
    }

    private void enqueue(Errand errand, long delay) {
        long due = System.nanoTime() + delay;
        dueAt = queue.isEmpty() ? due : Nanos.earlier(dueAt, due);
        queue.add(new Entry(errand));
    }

    private void dispatch(boolean onThisThread) {
        if (queue.isEmpty() || inFlight >= MAX_IN_FLIGHT) {
            return;
        }
        long sendAt = dueAt;
        if (latest != null) {
            sendAt = Nanos.later(sendAt, latest.takenAt + OVERTAKE_AFTER);
        } else if (blockedCallers < expectedCallers) {
            sendAt = Nanos.later(sendAt, gatherUntil);
        }
        if (!Nanos.passed(sendAt)) {
            wakeAt(sendAt);
            return;
        }
        blockedCallers = 0;
        Batch batch = take(queue);
        if (batch != null) {
            latest = batch;
            start(batch, onThisThread);
            dispatch(false);
        }
    }

    private void wakeAt(long moment) {
        if (alarm != null) {
            if (alarmAt - moment <= 0) {
                return;
            }
            alarm.cancel(false);
        }
        alarmAt = moment;
        alarm = guard.at(moment, () -> {
            if (alarmAt == moment) {
                alarm = null;
            }
            dispatch(false);
        });
    }

    private static @Nullable Batch take(Queue<Entry> from) {
        Batch batch = new Batch();
        while (!from.isEmpty() && batch.calls.size() < MAX_CALLS) {
            Entry entry = from.remove();
            Call call = entry.errand.call();
            if (call != null) {
                batch.entries.add(entry);
                batch.calls.add(call.inBatch());
            }
        }
        return batch.calls.isEmpty() ? null : batch;
    }

    private void start(Batch batch, boolean onThisThread) {
        inFlight++;
        if (onThisThread) {
            guard.afterwards(() -> send(batch));
        } else {
            guard.inBackground(() -> send(batch));
        }
    }

    private void send(Batch batch) {
        List<JsonObject> results = new ArrayList<>();
        HoldfastException failure = null;
        try {
            exchange(batch.calls, results);
        } catch (HoldfastException e) {
            failure = e;
        } catch (RuntimeException e) {
            failure = Response.unreadable(e);
        }
        guard.enter();
        try {
            finish(batch, results, failure);
        } finally {
            guard.exit();
        }
    }

    private void exchange(List<JsonValue> calls, List<JsonObject> results) {
        JsonValue json = out -> out.put("calls", calls);
        byte[] body = json.toJson();
        if (body.length > MAX_BYTES && calls.size() > 1) {
            exchange(calls.subList(0, calls.size() / 2), results);
            exchange(calls.subList(calls.size() / 2, calls.size()), results);
            return;
        }
        Response response = transport.attempt(new Request("POST", "/batch", () -> body, true), transport.timeoutMs());
        List<JsonObject> answered = response.orThrow().json().objects("results");
        if (answered.size() != calls.size()) {
            throw ProblemException.invalid(answered.size() + " results for " + calls.size() + " calls");
        }
        if (answered.stream().allMatch(result -> result.number("status") >= 500)) {
            transport.leave(response.server());
        }
        results.addAll(answered);
    }

    private void finish(Batch batch, List<JsonObject> results, @Nullable HoldfastException failure) {
        int woken = 0;
        for (int i = 0; i < batch.entries.size(); i++) {
            Entry entry = batch.entries.get(i);
            if (i < results.size()) {
                woken += deliver(entry, results.get(i), batch.takenAt) ? 1 : 0;
            } else if (failure != null) {
                retry(entry, failure, batch.takenAt);
            }
        }
        inFlight--;
        if (batch == latest) {
            // The callers just woken tend to come straight back. Without a short wait for them, the first would send a
            // batch of one and the rest would wait for that.
            long now = System.nanoTime();
            latest = null;
            expectedCallers = blockedCallers + woken;
            gatherUntil = now + Math.min((now - batch.takenAt) / 2, LONGEST_GATHERING);
        }
        dispatch(false);
    }

    private boolean deliver(Entry entry, JsonObject result, long takenAt) {
        try {
            int status = (int) result.number("status");
            if (status == 429 || status >= 500) {
                throw HoldfastException.of(status, result);
            }
            return entry.errand.answered(status, result);
        } catch (HoldfastException e) {
            retry(entry, e, takenAt);
        } catch (ProblemException e) {
            retry(entry, Response.unreadable(e), takenAt);
        }
        return false;
    }

    private void retry(Entry entry, HoldfastException failure, long takenAt) {
        if (entry.retries == null) {
            entry.retries = new Retries(transport, takenAt);
        }
        long pause = entry.retries.pauseAfter(failure);
        boolean hopeless = !(failure instanceof ServiceUnavailableException) || entry.retries.exhausted();
        if (entry.errand.failed(failure, hopeless)) {
            retrying.add(entry);
            if (retryAlarm == null) {
                retryAlarm = guard.at(System.nanoTime() + pause, this::sendRetries);
            }
        }
    }

    /** Retries travel apart from new calls, so that a call on a stuck lock does not stall those again and again. */
    private void sendRetries() {
        retryAlarm = null;
        for (Batch batch = take(retrying); batch != null; batch = take(retrying)) {
            start(batch, false);
        }
    }
}
