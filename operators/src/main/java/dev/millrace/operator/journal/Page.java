package dev.millrace.operator.journal;

import dev.millrace.core.batch.Batch;

/**
 * What is remembered of a stored page.
 *
 * @param number it ends in the page's key group
 * @param bytes what its rows take in memory
 * @param storedBytes what they take in the store
 * @param places where its rows lie, if they are sorted
 */
record Page(long number, int rows, long bytes, int storedBytes, Places places) {
    /** Held, indexed and with room to grow, rows take about this many times their bytes, and this much more each. */
    private static final int COPIES = 3;

    private static final int INDEX_BYTES_PER_ROW = 96;

    /** The most memory that a processor is likely to need for some rows. */
    static long cost(long rows, long bytes) {
        return COPIES * bytes + INDEX_BYTES_PER_ROW * rows;
    }

    static long cost(Batch rows) {
        return cost(rows.size(), rows.byteSize());
    }

    long cost() {
        return cost(rows, bytes);
    }
}
