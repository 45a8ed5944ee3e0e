package dev.millrace.operator.window;

import java.util.Comparator;

/** The rows of one input port that are in exactly the windows numbered {@code first} to {@code last}. */
public record Pane(int port, long first, long last) implements Comparable<Pane> {
    private static final Comparator<Pane> ORDER =
            Comparator.comparingLong(Pane::first).thenComparingLong(Pane::last).thenComparingInt(Pane::port);

    /** True for rows that fall between windows, and for rows that are too late for all of theirs. */
    public boolean isInNoWindow() {
        return first > last;
    }

    public boolean isIn(long window) {
        return first <= window && window <= last;
    }

    /** Where running totals journal this pane's rows once its first window has fired. */
    public Pane totals() {
        return new Pane(port, Long.MIN_VALUE, last);
    }

    public boolean isTotals() {
        return first == Long.MIN_VALUE;
    }

    @Override
    public int compareTo(Pane other) {
        return ORDER.compare(this, other);
    }
}
