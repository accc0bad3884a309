package dev.holdfast.faults.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.testkit.EventStream;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Server;
import dev.holdfast.testkit.TcpProxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the database said a while ago is no answer to a call that began since. */
class SlowRepliesIT extends OnSharedCluster {
    @ParameterizedTest
    @MethodSource("servers")
    void aNewWatchDoesNotStartWithWhatWasReadForAnEarlierOne(Server server) throws Exception {
        Reply hold = hold(on(other(server)), lock);
        try (EventStream first = watch(server)) {
            assertThat(first.next("message").string("state")).isEqualTo("locked");

            CompletableFuture<?> answered =
                    delayRepliesAboutTheLock(member(server).databaseLinks());
            CompletableFuture<EventStream> second = CompletableFuture.supplyAsync(() -> watch(server));
            answered.get(30, TimeUnit.SECONDS);
            on(other(server)).post("release", "token", hold.token()).expect(200);
            member(server).heal();

            try (EventStream third = watch(server)) {
                assertThat(third.next("message").string("state")).isEqualTo("unlocked");
            } finally {
                second.join().close();
            }
        }
    }

    private EventStream watch(Server server) {
        return on(server).events("watch", "name", lock);
    }

    /** The result is done once the database has sent the first of them. */
    private CompletableFuture<?> delayRepliesAboutTheLock(List<TcpProxy> links) {
        Predicate<String> aboutTheLock = request -> request.contains(lock);
        links.forEach(link -> link.delayReplies(aboutTheLock, Duration.ofMillis(1_500)));
        return CompletableFuture.anyOf(
                links.stream().map(link -> link.recordNext(aboutTheLock)).toArray(CompletableFuture<?>[]::new));
    }
}
