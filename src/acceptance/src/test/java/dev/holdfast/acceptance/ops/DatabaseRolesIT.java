package dev.holdfast.acceptance.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** {@code db/roles.sql} and {@code db/queries}. */
@Tag("once")
@Isolated("The queries look at all locks")
class DatabaseRolesIT extends OpsTest {
    private static final List<String> VIEWS = List.of("blocking", "contention", "history", "holders", "waiters");

    @Test
    void eachRoleCanReadOnlyItsViewsAndChangeNothing() {
        Map.of(READER, VIEWS, OPERATOR, VIEWS, APPLICATION, List.<String>of()).forEach((role, views) -> {
            try (Sql session = sessionAs(role)) {
                String relations = "SELECT relname FROM pg_class WHERE relnamespace = 'holdfast'::regnamespace AND ";
                assertThat(session.column(relations + "has_any_column_privilege(oid, 'SELECT')"))
                        .containsExactlyInAnyOrderElementsOf(views);
                assertThat(session.column(relations + "has_table_privilege(oid, 'INSERT, UPDATE, DELETE, TRUNCATE')"))
                        .isEmpty();
                assertThatThrownBy(() -> session.run("SELECT secret FROM holdfast.signing_key"))
                        .hasMessageContaining("42501");
            }
        });
    }

    @Test
    void eachRoleCanCallOnlyItsOwnPrivilegedFunction() {
        Map.of(READER, List.<String>of(), OPERATOR, List.of("evict"), APPLICATION, List.of("assert_held"))
                .forEach((role, functions) -> {
                    try (Sql session = sessionAs(role)) {
                        assertThat(session.column("""
                                        SELECT proname FROM pg_proc
                                        WHERE pronamespace = 'holdfast'::regnamespace AND prosecdef
                                          AND has_function_privilege(oid, 'EXECUTE')""")).isEqualTo(functions);
                    }
                });
    }

    @Test
    void everyColumnOfTheViewsHasACommentAndNoneIsASecret() {
        try (Sql reader = sessionAs(READER)) {
            for (String view : VIEWS) {
                assertThat(reader.run("""
                                SELECT attname, col_description(attrelid, attnum), obj_description(attrelid, 'pg_class')
                                FROM pg_attribute WHERE attrelid = ?::regclass""", "holdfast." + view)).isNotEmpty().allSatisfy(column -> {
                    assertThat(column.values()).doesNotContainNull();
                    assertThat(column.get("attname")).isNotIn("code", "claim_id", "lease_id", "secret");
                });
            }
        }
    }

    @Test
    void everyQueryFindsSomethingForAReader() throws IOException {
        alice.hold(lock);
        admin.evict(lock, "now", true).expect(200);
        bob.hold(lock);
        carol.enqueue(lock);

        try (Sql reader = sessionAs(READER);
                Stream<Path> files = Files.list(DB.resolve("queries"))) {
            assertThat(files.toList())
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(reader.run(read(file))).isNotEmpty());
        }
    }

    @Test
    void theStuckQueryGivesTheStatementThatClearsALine() {
        String awkward = lock + "/it's \\ \"odd\"; --";
        alice.enqueue(awkward, "ttlMs", 600_000);
        CompletableFuture<Reply> waiter = bob.startWaiting(awkward);

        try (Sql operator = sessionAs(OPERATOR)) {
            // Other tests leave lines behind, which must not push this one off the page.
            String everythingStuck = read(DB.resolve("queries/stuck.sql")).replace("LIMIT 50", "");
            var stuck = operator.run(everythingStuck).stream()
                    .filter(row -> awkward.equals(row.get("lock_name")))
                    .toList();
            assertThat(stuck)
                    .extracting("reason", "waiters", "blocker")
                    .containsExactly(tuple("reserved", 1L, "alice"));
            operator.run(String.valueOf(stuck.get(0).get("to_clear")));
        }
        bob.finish(waiter.join());
    }
}
