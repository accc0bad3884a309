package dev.holdfast.faults.history;

import java.util.Locale;

/**
 * One call on one lock, as its caller saw it. Numbers that do not apply, or are not known, are 0.
 *
 * @param claim the same for all the calls of one attempt to hold a lock
 * @param cached whether a caching client made it, and so may have answered it from memory
 * @param until how long the answer lets the caller rely on its sequencer, or {@link #NO_PROMISE}
 * @param value see {@link Op}
 */
public record Call(
        String actor,
        Op op,
        String lock,
        long claim,
        boolean shared,
        boolean cached,
        long start,
        long end,
        Outcome outcome,
        long sequencer,
        long fence,
        long until,
        long value,
        String detail) {

    public static final long NO_PROMISE = Long.MIN_VALUE;

    public boolean ok() {
        return outcome == Outcome.OK;
    }

    public boolean isGrant() {
        return ok() && (op == Op.ACQUIRE || op == Op.CYCLE_WAIT);
    }

    /** Whether the caller stopped relying on the lock before it made this call. */
    public boolean letsGo() {
        return op == Op.RELEASE || op == Op.CLOSE;
    }

    /** Whether it surely went to the service, and counts towards the size of a run. */
    public boolean isServiceCall() {
        return op.isServiceCall() && !cached;
    }

    /** One line of tab-separated fields, for {@link #parse}. */
    public String toLine() {
        return actor + '\t' + op + '\t' + lock + '\t' + claim + '\t' + shared + '\t' + cached + '\t' + start + '\t'
                + end + '\t' + outcome + '\t' + sequencer + '\t' + fence + '\t' + until + '\t' + value + '\t' + detail;
    }

    public static Call parse(String line) {
        String[] fields = line.split("\t", -1);
        return new Call(
                fields[0].intern(),
                Op.valueOf(fields[1]),
                fields[2].intern(),
                Long.parseLong(fields[3]),
                Boolean.parseBoolean(fields[4]),
                Boolean.parseBoolean(fields[5]),
                Long.parseLong(fields[6]),
                Long.parseLong(fields[7]),
                Outcome.valueOf(fields[8]),
                Long.parseLong(fields[9]),
                Long.parseLong(fields[10]),
                Long.parseLong(fields[11]),
                Long.parseLong(fields[12]),
                fields[13]);
    }

    /** For people, with times in seconds since the origin. */
    public String describe(long origin) {
        return ("%s..%s %s %s %s%s -> %s"
                                .formatted(
                                        seconds(start - origin),
                                        seconds(end - origin),
                                        actor,
                                        op,
                                        lock,
                                        shared ? " shared" : "",
                                        outcome)
                        + part("sequencer", sequencer)
                        + part("fence", fence)
                        + part("value", value)
                        + (until == NO_PROMISE ? "" : " until=" + seconds(until - origin))
                        + (claim == 0 ? "" : " claim=" + Long.toHexString(claim))
                        + " "
                        + detail)
                .strip();
    }

    private static String part(String name, long number) {
        return number == 0 ? "" : " " + name + "=" + number;
    }

    static String seconds(long nanos) {
        return String.format(Locale.ROOT, "%.4f", nanos / 1e9);
    }
}
