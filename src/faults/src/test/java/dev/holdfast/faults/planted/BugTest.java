package dev.holdfast.faults.planted;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BugTest {
    /** If this fails, code that a bug replaces has changed: bring its file in src/faults/planted up to date. */
    @ParameterizedTest
    @MethodSource("dev.holdfast.faults.planted.Bug#all")
    void stillFitsTheSources(Bug bug) throws IOException {
        assertThat(bug.plantedFiles()).isNotEmpty();
        assertThat(bug.faults()).isNotEmpty();
        assertThat(bug.caughtBy()).isNotEmpty();
    }

    @Test
    void anEditIgnoresLineBreaksButMustMatchOnce() {
        Edit edit = new Edit("A.java", "a(1, 2)", "b($1)");
        assertThat(edit.applyTo("x = a(1,\n    2);")).isEqualTo("x = b($1);");
        assertThatThrownBy(() -> edit.applyTo("a(1, 2) + a(1, 2)")).hasMessageContaining("2 times");
        assertThatThrownBy(() -> edit.applyTo("a(2, 1)")).hasMessageContaining("0 times");
    }
}
