package dev.millrace.operator.window;

/**
 * When a batch's rows happened. Every row of a batch is in the same windows, so one time stands for all.
 *
 * @param closedUpTo for late rows, the watermark that they met: they count in no window that ends at or before it
 */
public record Stamp(long time, long closedUpTo) {
    /** For rows that no window cuts. */
    public static final Stamp NONE = at(0);

    /** For a stream's rows as they were read, where it also gives them pane by pane. */
    public static final Stamp UNCUT = new Stamp(Long.MAX_VALUE, Watermarks.NONE);

    /** No window ends this early, so as a watermark it closes none. */
    private static final long SKIPPED = Watermarks.NONE + 1;

    public static Stamp at(long time) {
        return new Stamp(time, Watermarks.NONE);
    }

    /** For a time that the wall clock skipped in spring, given as the instant that it would have been. */
    static Stamp skipped(long time) {
        return new Stamp(time, SKIPPED);
    }

    boolean isSkipped() {
        return closedUpTo == SKIPPED;
    }
}
