package dev.holdfast.faults.fault;

import dev.holdfast.faults.cluster.Member;
import dev.holdfast.testkit.TcpProxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** Faults of the network around one node. */
final class NetworkFaults {
    private static final int REQUESTS = 40;
    private static final Predicate<String> CHANGES = request -> request.startsWith("POST ");

    private NetworkFaults() {}

    static String dropReplies(Stage stage) throws InterruptedException {
        Member member = stage.anyRunningNode();
        List<CompletableFuture<String>> drops = new ArrayList<>();
        for (int i = 0; i < REQUESTS; i++) {
            drops.add(member.front().dropNextReply(CHANGES));
            stage.last(5, 30);
        }
        return drops.stream().filter(CompletableFuture::isDone).count() + " of " + member.name();
    }

    static String cutConnections(Stage stage) throws InterruptedException {
        Member member = stage.anyRunningNode();
        for (int i = 0; i < 3; i++) {
            member.front().cut();
            stage.last(100, 300);
        }
        return "to " + member.name() + ", three times";
    }

    /** Holds back requests, replies or events, so that others overtake them. */
    static String delay(Stage stage) throws InterruptedException {
        Member member = stage.anyRunningNode();
        Duration delay = Duration.ofMillis(stage.random().nextInt(50, 700));
        String what =
                List.of("requests", "replies", "events").get(stage.random().nextInt(3));
        switch (what) {
            case "requests" -> member.front().delayRequests(CHANGES, delay);
            case "replies" -> member.front().delayReplies(CHANGES, delay);
            default -> member.front().delayReplies(CHANGES.negate(), delay);
        }
        return "%s of %s by %d ms%s".formatted(what, member.name(), delay.toMillis(), healLater(stage, member, 2_000));
    }

    /** Delivers requests a second time, after their callers have moved on. */
    static String duplicate(Stage stage) throws InterruptedException {
        Member member = stage.anyRunningNode();
        List<CompletableFuture<String>> recorded = new ArrayList<>();
        for (int i = 0; i < REQUESTS; i++) {
            recorded.add(member.front().recordNext(CHANGES));
            stage.last(5, 30);
        }
        stage.last(50, 400);
        List<String> requests = recorded.stream()
                .filter(CompletableFuture::isDone)
                .map(CompletableFuture::join)
                .distinct()
                .toList();
        for (String request : requests) {
            // A duplicate may wait in line, and nobody cares what becomes of it.
            var unused =
                    CompletableFuture.supplyAsync(() -> member.front().duplicate(request), NetworkFaults::inBackground);
        }
        return requests.size() + " to " + member.name();
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work, "duplicate");
        thread.setDaemon(true);
        thread.start();
    }

    static String silenceNode(Stage stage) throws InterruptedException {
        Member member = stage.anyRunningNode();
        member.front().goSilent();
        return member.name() + healLater(stage, member, 3_500);
    }

    static String silenceDatabaseLink(Stage stage) throws InterruptedException {
        Member member = stage.anyRunningNode();
        member.databaseLinks().forEach(TcpProxy::goSilent);
        return member.name() + healLater(stage, member, 3_500);
    }

    private static String healLater(Stage stage, Member member, int mostMs) throws InterruptedException {
        try {
            return " for " + stage.last(800, mostMs) + " ms";
        } finally {
            member.heal();
        }
    }
}
