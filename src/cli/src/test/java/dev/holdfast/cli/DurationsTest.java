package dev.holdfast.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
    @ParameterizedTest
    @CsvSource({"0, 0", "500ms, 500", "30s, 30000", "1.5s, 1500", "5M, 300000", "1h 30m, 5400000", "30d, 2592000000"})
    void parses(String text, long millis) {
        assertThat(Durations.parse(text)).hasMillis(millis);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "5", "-1s", "s", "5x", "5s!", "1h30", "99999999999999999999d"})
    void refuses(String text) {
        assertThatThrownBy(() -> Durations.parse(text)).hasMessageContaining("is not a duration");
    }

    @ParameterizedTest
    @CsvSource({"-5, 0ms", "999, 999ms", "1999, 1s", "60000, 1m", "61000, 1m1s", "3661000, 1h1m", "90000000, 1d1h"})
    void formats(long millis, String text) {
        assertThat(Durations.format(Duration.ofMillis(millis))).isEqualTo(text);
    }
}
