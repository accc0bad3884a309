package dev.holdfast.acceptance.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Sql;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NamesIT extends RestTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "/../a//b/.",
                ";x=1?y=2&z=3#f",
                "%2F%00%",
                " + ",
                "{name}${x}",
                "'; DROP TABLE holdfast.lock; --",
                "\"\\,NULL{}",
                "<script>alert(1)</script>",
                "größe/锁/🔒\u2028"
            })
    void anOddNameSurvivesEveryCall(String ending) {
        worksEverywhere(lock + ending);
    }

    @ParameterizedTest
    @ValueSource(strings = {"x", "é", "锁", "🔒"})
    void aNameMayHave512BytesAndIsNeverCutShort(String letter) {
        int room = 512 - lock.length();
        int width = letter.getBytes(StandardCharsets.UTF_8).length;
        String longest = lock + "x".repeat(room % width) + letter.repeat(room / width);
        worksEverywhere(longest);
        isRefusedEverywhere(longest + "x", "512");
    }

    @ParameterizedTest
    @ValueSource(ints = {0x00, 0x09, 0x0A, 0x1B, 0x7F, 0x85})
    void aControlCharacterIsRefused(int character) {
        isRefusedEverywhere(lock + (char) character, "U+%04X".formatted(character));
    }

    @Test
    void anEmptyNameIsRefused() {
        isRefusedEverywhere("", "empty");
    }

    @Test
    void aLoneSurrogateIsRefused() {
        Reply refusal = alice.rest().send("POST", "acquire", "{\"lock\": \"" + lock + "\\uD83D\"}");
        assertThat(refusal.expect(400, "invalid").string("detail")).contains("surrogate");
    }

    @Test
    void aQueryThatIsNotUtf8IsRefusedAndNotRepaired() {
        alice.rest().send("PUT", "lock?name=" + lock + "%FF", "{}").expect(400, "invalid");
        assertThat(alice.rest().get("locks", "prefix", lock).objects("locks")).isEmpty();
    }

    @Test
    void namesAreComparedByteForByte() {
        for (String ending : new String[] {"a", "A", "a ", "\u00E9", "e\u0301"}) {
            alice.hold(lock + ending);
        }
    }

    private void worksEverywhere(String name) {
        alice.create(name);
        Reply hold = alice.hold(name, "owner", "o\"\\'{},", "note", name);
        assertThat(hold.string("lock")).isEqualTo(name);
        assertThat(bob.whyBusy(name)).isEqualTo("held");
        assertThat(alice.inspect(name).name()).isEqualTo(name);
        assertThat(alice.holderOf(name).note()).isEqualTo(name);
        assertThat(alice.holderOf(name).owner()).isEqualTo("o\"\\'{},");
        assertThat(alice.rest().get("locks", "prefix", name).objects("locks"))
                .extracting(summary -> summary.string("name"))
                .containsExactly(name);
        try (Sql sql = sql()) {
            assertThat(sql.column("SELECT note FROM holdfast.holders WHERE lock_name = ?", name))
                    .containsExactly(name);
        }
        alice.validate(hold.token(), name).expect(200);
        alice.finish(alice.keepAlive(hold.token()));
        alice.delete(name).expect(204);
    }

    private void isRefusedEverywhere(String name, String cause) {
        Reply[] replies = {
            alice.acquire(name),
            alice.rest().post("sequencers", "lock", name),
            alice.rest().putLock(name),
            alice.look(name),
            alice.delete(name),
            alice.rest().get("watch", "name", name),
            admin.evict(name)
        };
        assertThat(replies)
                .allSatisfy(reply -> assertThat(reply.expect(400, "invalid").string("detail"))
                        .contains(cause));
        assertThat(alice.rest().get("locks", "prefix", lock).objects("locks")).isEmpty();
    }
}
