package dev.holdfast.faults.history;

/** A fault that was injected, from its start until the harness had undone it. */
public record Disturbance(String kind, String detail, long start, long end) {

    public String describe(long origin) {
        return "%s..%s fault %s: %s".formatted(Call.seconds(start - origin), Call.seconds(end - origin), kind, detail);
    }
}
