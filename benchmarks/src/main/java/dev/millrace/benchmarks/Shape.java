package dev.millrace.benchmarks;

/**
 * The size and the randomness of a workload's input.
 *
 * @param rows in all its topics together
 * @param keys how many different users the rows name
 * @param rowsPerSecond of event time
 */
record Shape(long rows, int keys, long seed, int rowsPerSecond) {
    /** 2025-01-01 00:00 UTC. */
    static final long START_MILLIS = 1_735_689_600_000L;

    Shape withRows(long other) {
        return new Shape(other, keys, seed, rowsPerSecond);
    }

    /** The event time of a row, by its number among all the rows. */
    long millisAt(long row) {
        return START_MILLIS + row * 1000 / rowsPerSecond;
    }
}
