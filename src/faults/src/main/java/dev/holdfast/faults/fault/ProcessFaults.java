package dev.holdfast.faults.fault;

import dev.holdfast.faults.cluster.Member;
import dev.holdfast.faults.traffic.ClientProcess;
import java.time.Duration;

/** Faults of nodes and clients. Freezes range from well inside a lease to past its end. */
final class ProcessFaults {
    private ProcessFaults() {}

    static String freezeNode(Stage stage) throws InterruptedException {
        Member member = stage.anyRunningNode();
        member.node().freeze();
        try {
            return member.name() + " for " + stage.last(500, 4_000) + " ms";
        } finally {
            member.node().thaw();
        }
    }

    static String killNode(Stage stage) {
        Member member = stage.anyRunningNode();
        stage.kill(member);
        return member.name();
    }

    static String rollingRestart(Stage stage) {
        for (Member member : stage.members()) {
            member.node().stop();
            member.node().start();
        }
        return "all " + stage.members().size() + " nodes";
    }

    static String killClient(Stage stage) throws InterruptedException {
        ClientProcess client = stage.anyClient();
        client.kill();
        client.start();
        return client.name();
    }

    static String freezeClient(Stage stage) throws InterruptedException {
        ClientProcess client = stage.anyClient();
        client.signal("STOP");
        try {
            return client.name() + " for " + stage.last(1_500, 4_000) + " ms";
        } finally {
            client.signal("CONT");
        }
    }

    /** The clock stays wrong until the next such fault steps it again. */
    static String skewClock(Stage stage) {
        int seconds = stage.random().nextInt(5, 121) * (stage.random().nextBoolean() ? 1 : -1);
        stage.clock().orElseThrow().set(Duration.ofSeconds(seconds));
        return "%s by %+d s".formatted(stage.members().get(0).name(), seconds);
    }
}
