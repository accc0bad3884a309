package dev.holdfast.bench.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.bench.probes.Probe;
import dev.holdfast.launcher.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PageTest {
    @TempDir
    Path directory;

    @Test
    void thePerformancePageHasAPlaceOfItsOwnForEveryTable() throws IOException {
        Path copy = Files.copy(Installation.find().root().resolve("docs/performance.md"), directory.resolve("page.md"));
        List<String> sections = new ArrayList<>(List.of("summary", "details", "probes"));
        List.of(Probe.values()).forEach(probe -> sections.add(probe.toString()));

        for (String section : sections) {
            new Page(copy).replace(section, "stale figures");
            new Page(copy).replace(section, "[" + section + " $1]");
        }

        assertThat(Files.readString(copy))
                .contains(
                        sections.stream().map(section -> "[" + section + " $1]").toList())
                .contains("## Method")
                .doesNotContain("stale figures");
    }

    @Test
    void aMissingSectionIsAnError() throws IOException {
        Page page = new Page(Files.writeString(directory.resolve("page.md"), "# No markers\n"));

        assertThatThrownBy(() -> page.replace("summary", "x")).hasMessageContaining("<!-- figures: summary -->");
    }
}
