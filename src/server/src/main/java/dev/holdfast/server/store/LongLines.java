package dev.holdfast.server.store;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.holdfast.core.Sequencer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Reads a long line again by fetching only the rows that have changed. Else each call on it from another node would
 * keep the committer from all other locks for as long as thousands of rows take.
 */
final class LongLines {
    private static final int LONG = 64;
    private static final int MAX_ROWS = 50_000;

    /** A row, whose stamp is replaced whenever it changes. */
    private record Row(long stamp, Sequencer sequencer) {}

    private final Cache<String, Map<Long, Row>> known = Caffeine.newBuilder()
            .maximumWeight(MAX_ROWS)
            .<String, Map<Long, Row>>weigher((name, rows) -> Math.max(LONG, rows.size()))
            .expireAfterAccess(Duration.ofMinutes(1))
            .executor(Runnable::run)
            .build();

    /** Reads whole lines. */
    @FunctionalInterface
    interface WholeLines {
        Map<String, List<Sequencer>> read(List<String> names) throws SQLException;
    }

    /** The lines of these locks, beside the holders on their rows. The long ones are read after the others. */
    Map<String, List<Sequencer>> read(Connection connection, Collection<String> names, WholeLines whole)
            throws SQLException {
        Map<String, Map<Long, Row>> earlier = known.estimatedSize() == 0 ? Map.of() : known.getAllPresent(names);
        Map<String, List<Sequencer>> lines = new HashMap<>(whole.read(
                names.stream().filter(name -> !earlier.containsKey(name)).toList()));
        lines.forEach((name, line) -> {
            if (line.size() > LONG) {
                known.put(name, Map.of());
            }
        });
        for (Map.Entry<String, Map<Long, Row>> entry : earlier.entrySet()) {
            lines.put(entry.getKey(), refresh(connection, entry.getKey(), entry.getValue()));
        }
        return lines;
    }

    private List<Sequencer> refresh(Connection connection, String name, Map<Long, Row> earlier) throws SQLException {
        Long[] outline = new Sql("SELECT holdfast.line_outline(?)", name)
                .query(connection, row -> (Long[]) row.getArray(1).getArray())
                .get(0);
        Map<Long, Row> rows = new HashMap<>(outline.length);
        List<Long> numbers = new ArrayList<>();
        List<Long> changed = new ArrayList<>();
        for (int i = 0; i < outline.length; i += 2) {
            Row old = earlier.get(outline[i]);
            numbers.add(outline[i]);
            if (old != null && old.stamp == outline[i + 1]) {
                rows.put(outline[i], old);
            } else {
                changed.add(outline[i]);
            }
        }
        if (!changed.isEmpty()) {
            new Sql("SELECT * FROM holdfast.read_sequencers(?, ?)", name, Rows.arrayOf(changed))
                    .query(connection, row -> {
                        Sequencer sequencer = SequencerEntity.read(row);
                        rows.put(sequencer.number(), new Row(row.getLong("stamp"), sequencer));
                        return sequencer;
                    });
        }
        if (rows.size() > LONG) {
            known.put(name, rows);
        } else {
            known.invalidate(name);
        }
        // A row can have gone between the two reads only if the lock's version has moved on, which the write checks.
        return numbers.stream()
                .map(rows::get)
                .filter(Objects::nonNull)
                .map(Row::sequencer)
                .toList();
    }
}
