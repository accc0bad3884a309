package dev.holdfast.faults.planted;

import dev.holdfast.faults.check.Violation;
import dev.holdfast.faults.fault.Fault;
import dev.holdfast.testkit.Project;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One file of {@code src/faults/planted}: properties, and then edits that each start with {@code --- FILE}. */
public final class Bug {
    private static final String SUFFIX = ".bug";

    private final String name;
    private final Properties header = new Properties();
    private final List<Edit> edits = new ArrayList<>();

    private Bug(Path file) throws IOException {
        name = file.getFileName().toString().replace(SUFFIX, "");
        String[] parts = Files.readString(file).split("(?m)^--- ", -1);
        header.load(new StringReader(parts[0]));
        for (int i = 1; i < parts.length; i++) {
            List<String> lines = parts[i].lines().toList();
            edits.add(new Edit(lines.get(0).strip(), marked(lines, "-"), marked(lines, "+")));
        }
    }

    private static String marked(List<String> lines, String mark) {
        return lines.stream()
                .filter(line -> line.startsWith(mark))
                .map(line -> line.substring(1))
                .collect(Collectors.joining("\n"));
    }

    public static List<Bug> all() throws IOException {
        List<Bug> bugs = new ArrayList<>();
        try (Stream<Path> files = Files.list(Project.root().resolve("src/faults/planted"))) {
            for (Path file : files.filter(path -> path.toString().endsWith(SUFFIX))
                    .sorted()
                    .toList()) {
                bugs.add(new Bug(file));
            }
        }
        return bugs;
    }

    public String name() {
        return name;
    }

    /** The faults that bring it out soonest. */
    public List<Fault> faults() {
        return words("faults").map(Fault::named).toList();
    }

    /** How many faults to inject, which also sets the length of the run. */
    public int injections() {
        return Integer.parseInt(header.getProperty("injections", "5").strip());
    }

    /** It counts as caught only if one of these checks reports it. */
    public List<Violation.Kind> caughtBy() {
        return words("caught-by").map(Violation.Kind::valueOf).toList();
    }

    public Map<String, String> settings() {
        return words("settings")
                .map(setting -> setting.split("=", 2))
                .collect(Collectors.toMap(setting -> setting[0], setting -> setting[1]));
    }

    private Stream<String> words(String key) {
        return Stream.of(header.getProperty(key, "").split("\\s+", -1)).filter(word -> !word.isEmpty());
    }

    /** The new text of each file that it changes. */
    Map<String, String> plantedFiles() throws IOException {
        Map<String, String> files = new HashMap<>();
        for (Edit edit : edits) {
            String source = Files.readString(Project.root().resolve(edit.file()));
            files.put(edit.file(), edit.applyTo(files.getOrDefault(edit.file(), source)));
        }
        return files;
    }

    @Override
    public String toString() {
        return name;
    }
}
