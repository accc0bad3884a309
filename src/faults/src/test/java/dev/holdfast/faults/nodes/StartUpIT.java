package dev.holdfast.faults.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.testkit.Server;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

@Order(3)
class StartUpIT extends OnSharedCluster {
    @Test
    void aNodeThatStartsBeforeItsDatabaseSaysSoAndThenWorks() {
        assertThat(shared.answersBeforeTheDatabase).hasSize(2).allSatisfy(reply -> {
            reply.expect(503, "unavailable");
            assertThat(reply.header("Retry-After")).isNotEmpty();
        });
        both().forEach(node -> hold(node, uniqueName()));
    }

    @Test
    void nodesThatStartTogetherMigrateOnceAndShareOneKey() {
        List<String> applied = postgres().sql("SELECT script FROM holdfast.flyway_schema_history WHERE success");
        assertThat(applied).isNotEmpty().doesNotHaveDuplicates();
        assertThat(postgres().sql("SELECT script FROM holdfast.flyway_schema_history WHERE NOT success"))
                .isEmpty();
        assertThat(postgres().sql("SELECT count(*) FROM holdfast.signing_key")).containsExactly("1");
        for (Server server : servers()) {
            validate(on(other(server)), hold(on(server), uniqueName())).expect(200);
        }
    }
}
