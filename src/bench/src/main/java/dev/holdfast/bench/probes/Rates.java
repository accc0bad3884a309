package dev.holdfast.bench.probes;

import static dev.holdfast.bench.probes.Findings.perSecond;
import static dev.holdfast.workloads.Figures.count;

import dev.holdfast.bench.compare.WarmUp;
import dev.holdfast.bench.systems.Holdfast;
import dev.holdfast.protocol.Call;
import dev.holdfast.protocol.Mode;
import dev.holdfast.protocol.Terms;
import dev.holdfast.workloads.ClientDriver;
import dev.holdfast.workloads.Driver;
import dev.holdfast.workloads.Figures;
import dev.holdfast.workloads.HttpConnection;
import dev.holdfast.workloads.Load;
import dev.holdfast.workloads.RestDriver;
import dev.holdfast.workloads.Threads;
import dev.holdfast.workloads.Workload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** Probes of throughput. */
final class Rates {
    private static final int LEAST_REST_RATE = 2_000;
    private static final double HALF = 0.5;

    private record CallRates(double acquire, double validate, double keepAlive, double release) {}

    private Rates() {}

    static void rest(Lab lab, Findings findings) throws Exception {
        double rate = lab.medianOfRounds(() -> lab.rate(Workload.REST, lab.holdfast.restDriver()));
        findings.judge(
                "Cycles over REST, 64 connections",
                perSecond(rate),
                "at least " + perSecond(LEAST_REST_RATE),
                rate >= LEAST_REST_RATE);
    }

    /** Each kind of call alone, once for each existing lock. */
    static void calls(Lab lab, Findings findings) throws Exception {
        List<CallRates> rounds = new ArrayList<>();
        try (Connections connections = new Connections(lab.holdfast)) {
            // The warm-up has not made these calls, so the first rounds do not count.
            while (rounds.size() < 2 * lab.plan.rounds()) {
                rounds.add(callRates(connections, lab.size(Workload.REST.names())));
            }
        }
        List<CallRates> warm = rounds.subList(lab.plan.rounds(), rounds.size());
        double acquire = Figures.median(warm, CallRates::acquire);
        findings.note("`acquire` over REST, 64 connections", perSecond(acquire));
        findings.share("`validate`", Figures.median(warm, CallRates::validate), acquire, 1);
        findings.share("`keep-alive`", Figures.median(warm, CallRates::keepAlive), acquire, 1);
        findings.note("`release`", perSecond(Figures.median(warm, CallRates::release)));
    }

    private static CallRates callRates(Connections connections, int locks) throws Exception {
        String[] tokens = new String[locks];
        double acquire = callRate(connections, tokens, i -> new Call.Acquire(Tables.STEM + i, Terms.DEFAULT, 0));
        String client = Calls.holderOf(connections.get(0), Tables.STEM + 0);
        return new CallRates(
                acquire,
                callRate(
                        connections,
                        tokens,
                        i -> new Call.Validate(tokens[i], Tables.STEM + i, client, Mode.EXCLUSIVE)),
                callRate(connections, tokens, i -> new Call.KeepAlive(tokens[i], null)),
                callRate(connections, tokens, i -> new Call.Release(tokens[i])));
    }

    private static double callRate(Connections connections, String[] tokens, IntFunction<Call> call) throws Exception {
        int threads = Workload.REST.threads();
        connections.get(threads - 1);
        double nanos = Lab.time(() -> Threads.forEach(threads, tokens.length, (thread, i) -> {
            String token = connections.get(thread).succeed(call.apply(i)).optionalString("token");
            if (token != null) {
                tokens[i] = token;
            }
        }));
        return tokens.length * 1e9 / nanos;
    }

    static void longLine(Lab lab, Findings findings) throws IOException {
        int callers = lab.size(5_000);
        double shortLine = handOverRate(lab, Workload.REST_HOT_LOCK);
        findings.note("Hand-overs over REST, a line of 16", perSecond(shortLine));
        double longLine = handOverRate(lab, Workload.REST_HOT_LOCK.withCallers(callers));
        findings.share("A line of " + count(callers), longLine, shortLine, HALF);
    }

    /** In one long stretch, because a long line takes seconds to form and to drain. */
    private static double handOverRate(Lab lab, Workload workload) throws IOException {
        String prefix = Lab.newName();
        try (HttpConnection http = lab.holdfast.connect();
                Load load = workload.start(lab.holdfast.restDriver(), prefix)) {
            Calls.awaitWaiters(http, prefix, workload.threads() * 9 / 10 - 2);
            return load.measure(lab.plan.stretch().multipliedBy(lab.plan.rounds()))
                    .perSecond();
        }
    }

    static void twoNodes(Lab lab, Findings findings) throws Exception {
        List<Holdfast> nodes = List.of(lab.holdfast, lab.secondNode());
        WarmUp warmUp = WarmUp.run(
                nodes.get(1),
                List.of(Workload.HOT_LOCK, Workload.REST, Workload.REST_HOT_LOCK),
                lab.plan.longestWarmUp().dividedBy(2));
        findings.note("Warm-up of the second node", warmUp.toString());
        split(
                lab,
                findings,
                Workload.HOT_LOCK,
                lab.holdfast.clientDriver(true),
                new ClientDriver(index -> nodes.get(index % 2).client(), true));
        split(
                lab,
                findings,
                Workload.REST_HOT_LOCK,
                lab.holdfast.restDriver(),
                new RestDriver(nodes.stream().map(Holdfast::endpoint).toList()));
        Delays.handOver(lab, findings);
    }

    private static void split(Lab lab, Findings findings, Workload workload, Driver oneNode, Driver twoNodes) {
        // One node alone never runs the code that hears from another.
        for (int round = 0; round < lab.plan.rounds(); round++) {
            lab.rate(workload, twoNodes);
        }
        Lab.Pair rates = lab.inTurns(() -> lab.rate(workload, oneNode), () -> lab.rate(workload, twoNodes));
        findings.note(workload.title() + ", all on one node", perSecond(rates.first()));
        findings.share("The same, half on each node", rates.second(), rates.first(), HALF);
    }

    static void million(Lab lab, Findings findings) throws Exception {
        Workload few = Workload.EXISTING_NAMES;
        Workload many = few.withNames(lab.size(1_000_000));
        Driver driver = lab.holdfast.clientDriver(false);
        // Before the table grows, and with the server's memory full of these names alone.
        double reference = lab.medianOfRounds(() -> lab.rate(few, driver));
        findings.note(few.title() + ", caching off", perSecond(reference));
        try (Tables tables = new Tables(lab.own())) {
            tables.seedLocks(many.names());
        }
        lab.settle();
        lab.rate(many, driver);
        findings.share(
                count(many.names()) + " existing names",
                lab.medianOfRounds(() -> lab.rate(many, driver)),
                reference,
                HALF);
    }
}
