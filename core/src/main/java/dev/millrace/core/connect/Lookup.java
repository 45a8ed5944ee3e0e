package dev.millrace.core.connect;

import dev.millrace.core.batch.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds a table's current rows by the values of some columns. */
public interface Lookup extends Serializable {
    Client connect() throws IOException;

    /** Fails at once if the table cannot be asked. Called before a job starts, and it may connect. */
    default void verify() {}

    /** Any number of threads may use it at once. */
    interface Client extends Closeable {
        /**
         * Asks for all the keys in one request. It waits out a server that is down or busy for a while, and then throws.
         *
         * @param keys of the key columns' types, distinct, and with no NULL in them
         */
        Found find(Batch keys) throws IOException;
    }

    /**
     * The rows that exist.
     *
     * @param rowOfKey for each key that was asked for, its first row in {@code rows}, or {@link #MISSING}
     * @param nextRow for each row, the next of the same key, or {@link #MISSING}; null if no key has two
     */
    record Found(Batch rows, int[] rowOfKey, int @Nullable [] nextRow) {
        public static final int MISSING = -1;

        /** At most one row for each key. */
        public Found(Batch rows, int[] rowOfKey) {
            this(rows, rowOfKey, null);
        }

        /** Given the key of each row. A key's rows keep their order. */
        public static Found of(Batch rows, int[] keyOfRow, int keys) {
            int[] first = missing(keys);
            int[] next = null;
            for (int row = rows.size() - 1; row >= 0; row--) {
                if (first[keyOfRow[row]] != MISSING) {
                    next = next == null ? missing(rows.size()) : next;
                    next[row] = first[keyOfRow[row]];
                }
                first[keyOfRow[row]] = row;
            }
            return new Found(rows, first, next);
        }

        public int after(int row) {
            return nextRow == null ? MISSING : nextRow[row];
        }

        static int[] missing(int count) {
            int[] rows = new int[count];
            Arrays.fill(rows, MISSING);
            return rows;
        }
    }
}
