package dev.millrace.connector.jdbc.cdc.row;

import org.jspecify.annotations.Nullable;

/** Takes changes of rows. */
public interface RowChanges {
    /**
     * Takes the next one.
     *
     * @param row the raw values that the reading needs, by their place in MySQL's table. The array is used again
     * @param kind one of {@code Changes}'
     * @param millis when it was made, since the epoch; 0 for a row of the snapshot
     */
    void add(TableReading reading, @Nullable Object[] row, int kind, long millis);
}
