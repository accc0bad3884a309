package dev.holdfast.bench.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.bench.systems.Contender;
import dev.holdfast.bench.systems.Holdfast;
import dev.holdfast.bench.systems.Processes;
import dev.holdfast.bench.systems.Service;
import dev.holdfast.workloads.Sample;
import dev.holdfast.workloads.Workload;
import java.io.StringReader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

class ResultsTest {
    private static final Processes NONE = new Processes(List.of(), false);

    private record Named(String description) implements Service {
        @Override
        public List<Contender> contenders() {
            return List.of(new Contender(description, false, null));
        }

        @Override
        public Processes processes() {
            return NONE;
        }

        @Override
        public void close() {}
    }

    private final List<Entry> entries = Entry.of(
            List.of(Workload.HOT_LOCK),
            List.of(
                    new Holdfast("http://127.0.0.1", "", NONE),
                    new Named("Slow"),
                    new Named("Fair"),
                    new Named("<Greedy>")));
    private final Results results = new Results(entries, Map.of(), 3, Duration.ofSeconds(1));

    private Entry entry(String label) {
        return entries.stream()
                .filter(entry -> entry.contender.label().equals(label))
                .findFirst()
                .orElseThrow();
    }

    private void read(String label, double evenness, long... rates) {
        for (long rate : rates) {
            entry(label).readings.add(new Entry.Reading(new Sample(rate, 1_000_000_000, 1, 2, evenness), 1, 1, 1));
        }
    }

    private String summaryOfDefaultClient() {
        return results.summary()
                .lines()
                .filter(line -> line.contains("| default client"))
                .findFirst()
                .orElseThrow()
                .replaceAll(" +", " ");
    }

    @Test
    void theRatioIsOfMediansAgainstTheFastestPeerThatSharesEvenly() {
        read(Holdfast.DEFAULT_CLIENT, 1, 9_000, 1_100, 900);
        read("Slow", 1, 100, 100, 100);
        read("Fair", 0.9, 1_000, 10, 1_001);
        read("<Greedy>", 0.1, 5_000, 5_000, 5_000);

        assertThat(summaryOfDefaultClient()).endsWith("| 1,100 | Fair | 1,000 | 1.1x | 1.2x | 2x | **short** |");
        assertThat(results.summary()).contains("releases in the background");
        assertThat(results.details()).containsPattern("<Greedy> .* 5,000 .* 10%, uneven");
    }

    @Test
    void holdfastMeetsNoTargetByStarvingAClientOrWithAFailedTurn() {
        read(Holdfast.DEFAULT_CLIENT, 0.2, 9_000);
        read("Fair", 1, 1_000);
        assertThat(summaryOfDefaultClient()).endsWith("| **uneven** |");

        entry(Holdfast.DEFAULT_CLIENT).failures.add("Exclusion is broken");
        assertThat(summaryOfDefaultClient()).endsWith("| **failed** |");
        assertThat(results.hasFailures()).isTrue();
    }

    @Test
    void theChartIsWellFormed() throws Exception {
        read(Holdfast.DEFAULT_CLIENT, 1, 2_000);
        read("<Greedy>", 1, 1_000);

        Document svg = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(results.chart())));
        assertThat(svg.getDocumentElement().getTextContent()).contains("2,000 (2x)", "<Greedy>");
    }
}
