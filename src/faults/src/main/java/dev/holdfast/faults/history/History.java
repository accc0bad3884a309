package dev.holdfast.faults.history;

import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** All the calls and faults of one run. Thread-safe. */
public final class History implements Journal {
    private final long origin;
    private final List<Call> calls = new ArrayList<>();
    private final List<Disturbance> faults = new ArrayList<>();
    private long serviceCalls;
    private long warmFrom;

    /** @param origin the time that reports show as 0 */
    public History(long origin) {
        this.origin = origin;
        warmFrom = origin;
    }

    @Override
    public synchronized void add(Call call) {
        calls.add(call);
        serviceCalls += call.isServiceCall() && call.outcome() != Outcome.UNKNOWN ? 1 : 0;
    }

    /** Faults come in order of time, and never overlap. */
    public synchronized void add(Disturbance fault) {
        faults.add(fault);
    }

    /** Ends the warm-up, during which the checks excuse slowness, and nothing else. */
    public synchronized void warmAt(long time) {
        warmFrom = time;
    }

    public synchronized long warmFrom() {
        return warmFrom;
    }

    public long origin() {
        return origin;
    }

    public synchronized List<Call> calls() {
        return List.copyOf(calls);
    }

    public synchronized List<Disturbance> faults() {
        return List.copyOf(faults);
    }

    /** How many calls the service has answered. */
    public synchronized long answeredCalls() {
        return serviceCalls;
    }

    /** Writes the faults and then the calls, one a line. */
    public void write(Path file) throws IOException {
        try (BufferedWriter out = Files.newBufferedWriter(file)) {
            for (Disturbance fault : faults()) {
                out.append(fault.describe(origin)).append('\n');
            }
            for (Call call : calls()) {
                out.append(call.describe(origin)).append('\n');
            }
        }
    }
}
