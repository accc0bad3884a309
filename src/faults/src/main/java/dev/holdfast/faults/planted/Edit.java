package dev.holdfast.faults.planted;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Replaces one passage of one file. Where lines break does not matter, so reformatting does not make it stale. */
record Edit(String file, String before, String after) {

    String applyTo(String source) {
        Pattern passage = Pattern.compile(
                Stream.of(before.strip().split("\\s+", -1)).map(Pattern::quote).collect(Collectors.joining("\\s*")));
        long found = passage.matcher(source).results().count();
        if (found != 1) {
            throw new IllegalStateException(
                    "%s has this %d times, not once: %s".formatted(file, found, before.strip()));
        }
        return passage.matcher(source).replaceFirst(Matcher.quoteReplacement(after.strip()));
    }
}
