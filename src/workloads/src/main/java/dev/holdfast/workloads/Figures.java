package dev.holdfast.workloads;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collection;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Medians, and numbers with no more digits than a benchmark can vouch for. */
public final class Figures {
    private static final MathContext DIGITS = new MathContext(3);

    private Figures() {}

    public static <T> double median(Collection<T> items, ToDoubleFunction<T> figure) {
        double[] sorted = items.stream().mapToDouble(figure).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    public static String number(double value) {
        if (!Double.isFinite(value)) {
            return "-";
        }
        BigDecimal rounded = BigDecimal.valueOf(value).round(DIGITS).stripTrailingZeros();
        return String.format(Locale.ROOT, "%,." + Math.max(0, rounded.scale()) + "f", rounded);
    }

    /** An exact count. */
    public static String count(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    public static String time(long nanos) {
        return time((double) nanos);
    }

    public static String time(double nanos) {
        if (!Double.isFinite(nanos)) {
            return "-";
        }
        if (nanos < 1e3) {
            return number(nanos) + " ns";
        }
        if (nanos < 1e6) {
            return number(nanos / 1e3) + " µs";
        }
        return nanos < 1e9 ? number(nanos / 1e6) + " ms" : number(nanos / 1e9) + " s";
    }

    public static String megabytes(long bytes) {
        return megabytes((double) bytes);
    }

    public static String megabytes(double bytes) {
        return number(bytes / (1 << 20)) + " MB";
    }

    public static String percent(double fraction) {
        return Double.isFinite(fraction) ? Math.round(fraction * 100) + "%" : "-";
    }

    public static String ratio(double ratio) {
        return Double.isFinite(ratio) ? number(ratio) + "x" : "-";
    }
}
