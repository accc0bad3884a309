package dev.holdfast.bench.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A Markdown page with sections that the benchmark writes, each between two marker comments. */
public record Page(Path file) {
    public void replace(String section, String markdown) throws IOException {
        String text = Files.readString(file);
        String opening = "<!-- figures: " + section + " -->";
        int start = text.indexOf(opening);
        int end = text.indexOf("<!-- end of figures -->", start);
        if (start < 0 || end < 0) {
            throw new IOException(file + " has no section between " + opening + " and <!-- end of figures -->");
        }
        Files.writeString(
                file, text.substring(0, start) + opening + "\n\n" + markdown.strip() + "\n\n" + text.substring(end));
    }
}
