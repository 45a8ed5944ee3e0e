package dev.millrace.operator.table;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Lookup;
import org.jspecify.annotations.Nullable;

/**
 * The table's rows that have the keys of a batch of stream rows.
 *
 * @param table under a LEFT join, its last row is all NULL
 * @param first for each stream row, its first partner, or {@link #NONE}
 * @param next for each table row, the next with its key, or {@link #NONE}; null if no two have the same key
 */
record Partners(Batch table, int[] first, int @Nullable [] next) {
    static final int NONE = Lookup.Found.MISSING;

    int after(int partner) {
        return next == null ? NONE : next[partner];
    }
}
