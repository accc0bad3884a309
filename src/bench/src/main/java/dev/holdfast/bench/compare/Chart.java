package dev.holdfast.bench.compare;

import dev.holdfast.workloads.Figures;
import dev.holdfast.workloads.Workload;
import java.util.Comparator;
import java.util.List;

/** A panel of bars for each workload, two panels to a row, each with its own linear scale from zero. */
final class Chart {
    private static final int MARGIN = 20;
    private static final int PANEL_WIDTH = 470;
    private static final int LABEL_WIDTH = 155;
    private static final int LONGEST_BAR = 175;
    private static final int ROW = 20;
    private static final int HEADING = 40;
    private static final int GAP = 18;

    private final Results results;
    private final StringBuilder shapes = new StringBuilder();

    Chart(Results results) {
        this.results = results;
    }

    String toSvg() {
        List<Workload> workloads = results.workloads();
        int top = MARGIN;
        int bottom = top;
        for (int i = 0; i < workloads.size(); i++) {
            top = i % 2 == 0 ? bottom : top;
            bottom = Math.max(bottom, panel(workloads.get(i), MARGIN + i % 2 * PANEL_WIDTH, top) + GAP);
        }
        text(MARGIN, bottom + 4, "note", "Bars are medians; lines run from the slowest round to the fastest.");
        text(MARGIN, bottom + 4 + ROW, "note", Results.CAVEAT);
        int width = 2 * (MARGIN + PANEL_WIDTH);
        int height = bottom + ROW + MARGIN;
        return """
                <svg xmlns="http://www.w3.org/2000/svg" width="%s" height="%s" viewBox="0 0 %1$s %2$s" role="img">
                <title>Rates of Holdfast and its peers in each workload</title>
                <style>
                text { font: 12px Helvetica, Arial, sans-serif; fill: #1f2328 }
                .title { font-size: 13px; font-weight: bold } .note { fill: #59636e } .label { text-anchor: end }
                .holdfast { fill: #0969da } .peer { fill: #afb8c1 } line { stroke: #1f2328 }
                </style>
                <rect width="100%%" height="100%%" fill="#fff"/>
                %s</svg>
                """.formatted(width, height, shapes);
    }

    /** Returns where the panel ends. */
    private int panel(Workload workload, int left, int top) {
        List<Entry> entries = results.entries(workload).stream()
                .filter(entry -> !entry.readings.isEmpty())
                .sorted(Comparator.comparingDouble(Entry::rate).reversed())
                .toList();
        double scale = LONGEST_BAR
                / entries.stream().mapToDouble(entry -> entry.rates().getMax()).reduce(1, Math::max);
        text(left, top + 12, "title", workload.title());
        text(left, top + 28, "note", workload.unit() + " per second");
        int y = top + HEADING;
        for (Entry entry : entries) {
            bar(entry, left + LABEL_WIDTH, y, scale);
            y += ROW;
        }
        return y;
    }

    private void bar(Entry entry, int x, int y, double scale) {
        long slowest = x + Math.round(entry.rates().getMin() * scale);
        long fastest = x + Math.round(entry.rates().getMax() * scale);
        double ratio = results.ratioToBestPeer(entry);
        text(x - 8, y + 11, "label", entry.contender.label());
        shapes.append("<rect class=\"%s\" x=\"%s\" y=\"%s\" width=\"%s\" height=\"14\"/>\n"
                .formatted(
                        entry.isHoldfast() ? "holdfast" : "peer", x, y, Math.max(1, Math.round(entry.rate() * scale))));
        shapes.append("<line x1=\"%s\" x2=\"%s\" y1=\"%s\" y2=\"%3$s\"/>\n".formatted(slowest, fastest, y + 7));
        text(
                fastest + 6,
                y + 11,
                "value",
                Figures.number(entry.rate())
                        + (entry.isHoldfast() && Double.isFinite(ratio) ? " (" + Figures.ratio(ratio) + ")" : "")
                        + (entry.qualifies() ? "" : ", uneven"));
    }

    private void text(long x, long y, String style, String text) {
        String escaped = text.replace("&", "&amp;").replace("<", "&lt;");
        shapes.append("<text class=\"%s\" x=\"%s\" y=\"%s\">%s</text>\n".formatted(style, x, y, escaped));
    }
}
