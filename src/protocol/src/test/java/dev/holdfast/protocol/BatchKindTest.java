package dev.holdfast.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchKindTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            FOLLOW_UPS | {"call": "keep-alive", "token": "t"}, {"token": "t", "call": "release"}
            FOLLOW_UPS | {"call": "revoke", "token": "t"}, {"call": "in-use", "token": "t", "owner": "call"}
            MIXED      | {"call": "release", "token": "t"}, {"call": "acquire", "lock": "a"}
            MIXED      | {"call": "validate", "token": "t"}, {"call": "keep-alive", "token": "t"}
            NEW_WORK   | {"call": "acquire", "lock": "token"}, {"call": "sequencers", "locks": ["token", "call"]}
            NEW_WORK   | {"call": "validate", "token": "t"}
            NEW_WORK   | {"call": "acquire", "lock": "a", "token": null}
            NEW_WORK   | {"call": "release", "token": "t"
            """)
    void aBatchIsSortedByItsCalls(BatchKind kind, String calls) {
        assertThat(BatchKind.of(("{\"calls\": [" + calls + "]}").getBytes(UTF_8)))
                .isEqualTo(kind);
    }
}
