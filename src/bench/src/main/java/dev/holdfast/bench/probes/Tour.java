package dev.holdfast.bench.probes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.bench.systems.OwnHoldfast;
import dev.holdfast.protocol.Call;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.Mode;
import dev.holdfast.protocol.Terms;
import dev.holdfast.workloads.Endpoint;
import dev.holdfast.workloads.HttpConnection;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.List;

/** Makes each call, query and command, and times it. */
final class Tour {
    static final String COMMAND = "holdfast ";

    private static final int BUSY_LOCKS = 10;
    /** Last in byte order, so that a search for locks that are held has the furthest to go. */
    private static final String BUSY = "zz/busy-";
    /** The lock with a tenth of all history. */
    private static final String HOTTEST = Tables.STEM + 0;

    private final Timings timings = new Timings();
    private final Lab lab;
    private final Tables tables;
    private final HttpConnection http;
    private final String name;

    private Tour(Lab lab, Tables tables, HttpConnection http, String name) {
        this.lab = lab;
        this.tables = tables;
        this.http = http;
        this.name = name;
    }

    /** The name is that of a free lock in the middle of the table. */
    static Timings take(Lab lab, Tables tables, String name) throws Exception {
        try (HttpConnection http = lab.holdfast.connect();
                Calls.Lease lease = Calls.lease(http)) {
            Calls.batch(http, BUSY_LOCKS, i -> new Call.Acquire(BUSY + i, lease.terms(null), 0), 200);
            Calls.batch(http, BUSY_LOCKS, i -> new Call.Enqueue(BUSY + i, lease.terms(null)), 201);
            Tour tour = new Tour(lab, tables, http, name);
            for (int round = 0; round < lab.plan.rounds(); round++) {
                tour.sequencerCalls();
                tour.leaseCalls();
                tour.lockCalls();
                tour.listings();
                tour.console();
                tour.sql();
                tour.commands();
            }
            return tour.timings;
        }
    }

    private JsonObject post(Call call) throws Exception {
        return timings.time("POST /" + call.name(), () -> http.succeed(call));
    }

    private void get(String label, String target) {
        timings.run("GET /" + label, () -> http.call("GET", target).expect(200));
    }

    private void sequencerCalls() throws Exception {
        String token = post(new Call.Acquire(name, Terms.DEFAULT, 0)).string("token");
        post(new Call.KeepAlive(token, null));
        post(new Call.Validate(token, name, OwnHoldfast.CLIENT, Mode.EXCLUSIVE));
        post(new Call.Release(token));
        String place = timings.time(
                "POST /sequencers",
                () -> http.post("sequencers", new Call.Enqueue(name, Terms.DEFAULT))
                        .expect(201)
                        .json()
                        .string("token"));
        timings.time("POST /acquire, with a token", () -> http.succeed(new Call.Lock(place, 0)));
        post(new Call.Revoke(place));
    }

    private void leaseCalls() throws Exception {
        Calls.Lease lease = timings.time("POST /leases", () -> Calls.lease(http));
        Call cached = new Call.Acquire(List.of(name), false, lease.terms(null), 0, true, false);
        List<JsonObject> results = timings.time("POST /batch", () -> Calls.batch(http, 1, i -> cached, 200));
        post(new Call.InUse(results.get(0).string("token")));
        String path = "leases/" + lease.id();
        timings.time(
                "POST /leases/ID/keep-alive",
                () -> http.post(path + "/keep-alive", out -> {}).expect(200));
        timings.run("GET /leases/ID/events", () -> firstEvent(path + "/events"));
        timings.run("DELETE /leases/ID", lease::close);
    }

    private void lockCalls() throws Exception {
        String made = Lab.newName();
        timings.time(
                "PUT /lock",
                () -> http.call("PUT", "lock?name=" + made, out -> {}).expect(201));
        timings.time(
                "DELETE /lock", () -> http.call("DELETE", "lock?name=" + made).expect(204));
        get("lock", "lock?name=" + BUSY + 0);
        timings.run("GET /watch", () -> firstEvent("watch?name=" + BUSY + 0));
        Calls.acquire(http, name, Terms.DEFAULT);
        timings.time(
                "POST /evict",
                () -> http.post("evict", out -> out.put("lock", name).put("now", true))
                        .expect(200));
        timings.time(
                "POST /rotate-key", () -> http.post("rotate-key", out -> {}).expect(200));
    }

    private void listings() throws Exception {
        for (String target : List.of(
                "locks",
                "locks?state=locked",
                "locks?state=unlocked",
                "history",
                "contention",
                "metrics",
                "time",
                "ready",
                "openapi.json")) {
            get(target, target);
        }
        get("locks?after=", "locks?after=" + name);
        get("locks?prefix=", "locks?prefix=" + name);
        get("history?name=", "history?name=" + name);
        get("history?name=, the hottest lock", "history?name=" + HOTTEST);
        long oldest = tables.number("SELECT min(id) FROM holdfast.finished_hold");
        get("history?before=", "history?before=" + (oldest + 500));
    }

    /** The page is the same at any size; what it then shows comes from the calls above. */
    private void console() throws IOException {
        try (HttpConnection site = new Endpoint(URI.create(lab.holdfast.url()), null, null).connect()) {
            timings.run("GET /console/", () -> site.call("GET", "console/").expect(200));
        }
    }

    private void firstEvent(String target) throws IOException {
        URI uri = URI.create(lab.holdfast.endpoint().base() + "/" + target);
        HttpURLConnection stream = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
        stream.setRequestProperty("Authorization", "Bearer " + lab.holdfast.bearer());
        stream.setRequestProperty("Accept", "text/event-stream");
        stream.setRequestProperty("Connection", "close");
        stream.setReadTimeout(60_000);
        try {
            BufferedReader lines = new BufferedReader(new InputStreamReader(stream.getInputStream(), UTF_8));
            if (lines.lines().noneMatch(line -> line.startsWith("data:"))) {
                throw new IOException("The stream " + target + " ended with no event");
            }
        } finally {
            stream.disconnect();
        }
    }

    private void sql() throws Exception {
        for (String view : List.of("holders", "waiters", "blocking")) {
            query(view);
            query(view + " WHERE lock_name = ?", BUSY + 0);
        }
        query("history LIMIT 100");
        query("history WHERE lock_name = ?", name);
        query("contention LIMIT 100");
        long fence = http.succeed(new Call.Acquire(name, Terms.DEFAULT, 0)).number("fence");
        query("assert_held(?, ?)", name, fence);
        query("evict(?, NULL, true)", name);
    }

    private void query(String from, Object... parameters) {
        String sql = "SELECT * FROM holdfast." + from;
        timings.run(sql, () -> tables.run(sql, parameters));
    }

    private void commands() {
        String made = Lab.newName();
        for (String command : List.of(
                "create",
                "acquire",
                "keep-alive",
                "validate",
                "who-has",
                "next",
                "unlock",
                "enqueue",
                "lock",
                "revoke",
                "evict",
                "history",
                "destroy")) {
            command(command, made);
        }
        command("rotate-key");
        command("list");
        command("run", name, "--", "true");
    }

    private void command(String... arguments) {
        timings.run(COMMAND + arguments[0], () -> lab.commands.run(arguments));
    }
}
