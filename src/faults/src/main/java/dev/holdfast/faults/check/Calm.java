package dev.holdfast.faults.check;

import dev.holdfast.faults.history.Disturbance;
import dev.holdfast.faults.history.History;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A clock that stands still during the warm-up and during faults, since the service owes nobody promptness then. */
final class Calm {
    private record Pause(long end, long pausedBefore) {}

    private final NavigableMap<Long, Pause> pauses = new TreeMap<>();

    Calm(History history) {
        pauses.put(history.origin(), new Pause(history.warmFrom(), 0));
        long paused = history.warmFrom() - history.origin();
        for (Disturbance fault : history.faults()) {
            pauses.put(fault.start(), new Pause(fault.end(), paused));
            paused += fault.end() - fault.start();
        }
    }

    long between(long from, long to) {
        return reading(to) - reading(from);
    }

    private long reading(long time) {
        Map.Entry<Long, Pause> latest = pauses.floorEntry(time);
        if (latest == null) {
            return time;
        }
        Pause pause = latest.getValue();
        return time - pause.pausedBefore() - (Math.min(time, pause.end()) - latest.getKey());
    }
}
