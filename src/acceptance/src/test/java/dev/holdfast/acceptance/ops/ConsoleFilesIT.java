package dev.holdfast.acceptance.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Rest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How each server serves the console, with no browser. */
class ConsoleFilesIT extends OpsTest {
    private static Reply get(String path) {
        Rest anonymous = new Rest(url(), null);
        return anonymous.send(anonymous.request("").uri(url().resolve(path)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"/", "/console"})
    void theRootLeadsToTheConsole(String path) {
        assertThat(get(path).expect(302).header("Location")).endsWith("/console/");
    }

    @ParameterizedTest
    @CsvSource({"'', text/html", "main.js, text/javascript", "console.css, text/css", "icon.svg, image/svg+xml"})
    void filesComeWithTheirTypeAndAStrictPolicy(String file, String type) {
        Reply reply = get("/console/" + file).expect(200);

        assertThat(reply.text()).isNotEmpty();
        assertThat(reply.header("Content-Type")).startsWith(type);
        assertThat(reply.header("X-Content-Type-Options")).isEqualTo("nosniff");
        assertThat(reply.header("Content-Security-Policy"))
                .contains("default-src 'none'", "frame-ancestors 'none'")
                .doesNotContain("unsafe", "*", "http");
    }

    @Test
    void otherPathsAreNotFound() {
        get("/console/missing.js").expect(404, "not-found");
        get("/console/deeper/main.js").expect(404, "not-found");
        get("/elsewhere").expect(404, "not-found");
    }
}
