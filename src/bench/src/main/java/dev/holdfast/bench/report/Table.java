package dev.holdfast.bench.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A Markdown table whose columns line up in a terminal too. A heading that starts with {@code >} is set flush right. */
public final class Table {
    private static final String RIGHT = ">";

    private final List<String> headings;
    private final List<List<String>> rows = new ArrayList<>();

    public Table(String... headings) {
        this.headings = List.of(headings);
        add(Arrays.stream(headings).map(heading -> heading.replace(RIGHT, "")).toArray(String[]::new));
    }

    public void add(String... cells) {
        rows.add(Arrays.stream(cells)
                .map(cell -> cell.replace("|", "\\|").replaceAll("\\s+", " "))
                .toList());
    }

    @Override
    public String toString() {
        int[] widths = IntStream.range(0, headings.size())
                .map(column ->
                        rows.stream().mapToInt(row -> row.get(column).length()).reduce(3, Math::max))
                .toArray();
        List<List<String>> lines = new ArrayList<>(rows);
        lines.add(
                1,
                IntStream.range(0, widths.length)
                        .mapToObj(column -> "-".repeat(widths[column] - 1) + (isRight(column) ? ":" : "-"))
                        .toList());
        return lines.stream().map(row -> line(row, widths)).collect(Collectors.joining());
    }

    private String line(List<String> row, int[] widths) {
        return IntStream.range(0, widths.length)
                .mapToObj(column -> {
                    String padding = " ".repeat(widths[column] - row.get(column).length());
                    return isRight(column) ? padding + row.get(column) : row.get(column) + padding;
                })
                .collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    private boolean isRight(int column) {
        return headings.get(column).startsWith(RIGHT);
    }
}
