package dev.millrace.flinkformat;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The changes that a batch of messages holds. Each is a row among the messages' old rows and then their new ones. */
final class ChangeList {
    private final int[] firsts;
    private final int[] rows;
    private final long[] kinds;
    private final @Nullable BitSet[] unchanged;
    private int size;

    ChangeList(int messages, int capacity) {
        firsts = new int[messages + 1];
        rows = new int[capacity];
        kinds = new long[capacity];
        unchanged = new BitSet[capacity];
    }

    void add(int kind, int row) {
        kinds[size] = kind;
        rows[size++] = row;
    }

    /** The old row takes {@code unchangedColumns}, if there are any, from the new one. */
    void addUpdate(int oldRow, int newRow, @Nullable BitSet unchangedColumns) {
        unchanged[size] = unchangedColumns;
        add(Changes.UPDATE_BEFORE, oldRow);
        add(Changes.UPDATE_AFTER, newRow);
    }

    void endMessage(int message) {
        firsts[message + 1] = size;
    }

    PlainReader.Rows of(Batch oldRows, Batch newRows) {
        List<Vector> columns = new ArrayList<>();
        int[] picked = new int[size];
        for (int column = 0; column < newRows.columns().size(); column++) {
            for (int change = 0; change < size; change++) {
                BitSet fromNext = unchanged[change];
                picked[change] = rows[fromNext != null && fromNext.get(column) ? change + 1 : change];
            }
            columns.add(Splice.of(oldRows.column(column), newRows.column(column), picked));
        }
        columns.add(new LongVector(kinds, null, size));
        return new PlainReader.Rows(new Batch(columns, size), firsts);
    }
}
