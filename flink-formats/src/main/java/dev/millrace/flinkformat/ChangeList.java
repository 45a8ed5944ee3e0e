package dev.millrace.flinkformat;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.LongVector;
import java.util.Arrays;
import java.util.List;

/** The changes that a batch of messages holds. Each is a row among the messages' old rows and then their new ones. */
final class ChangeList {
    private final int[] firsts;
    private final int[] rows;
    private final long[] kinds;
    private int size;

    ChangeList(int messages, int capacity) {
        firsts = new int[messages + 1];
        rows = new int[capacity];
        kinds = new long[capacity];
    }

    void add(int kind, int row) {
        kinds[size] = kind;
        rows[size++] = row;
    }

    void endMessage(int message) {
        firsts[message + 1] = size;
    }

    PlainReader.Rows of(Batch oldRows, Batch newRows) {
        Batch changed = Splice.of(oldRows, newRows, Arrays.copyOf(rows, size));
        return new PlainReader.Rows(changed.beside(List.of(new LongVector(kinds, null, size))), firsts);
    }
}
