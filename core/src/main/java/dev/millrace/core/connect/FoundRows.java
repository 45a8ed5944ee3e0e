package dev.millrace.core.connect;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.RowNumbers;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.type.DataType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts the answers for some of a lookup's keys together into the answer for all. A key that none covers has no row. */
public final class FoundRows {
    private final List<Vector> columns;
    private final int[] rowOfKey;
    private int @Nullable [] nextRow;
    private int size;

    public FoundRows(List<DataType> types, int keys) {
        columns = types.stream()
                .map(type -> Vector.create(type.storage(), keys + 1))
                .toList();
        rowOfKey = Lookup.Found.missing(keys);
    }

    /**
     * Copies the rows of one answer.
     *
     * @param keys which of all the keys each of the part's is
     */
    public void add(Lookup.Found part, int[] keys) {
        int count = part.rows().size();
        for (int key = 0; key < keys.length; key++) {
            rowOfKey[keys[key]] = moved(part.rowOfKey()[key]);
        }
        for (int column = 0; count > 0 && column < columns.size(); column++) {
            columns.get(column).appendRows(part.rows().column(column), RowNumbers.range(0, count), count);
        }
        if (nextRow != null || part.nextRow() != null) {
            int[] next = Arrays.copyOf(nextRow == null ? Lookup.Found.missing(size) : nextRow, size + count);
            for (int row = 0; row < count; row++) {
                next[size + row] = moved(part.after(row));
            }
            nextRow = next;
        }
        size += count;
    }

    /** Its vectors are the caller's, who may append to them. */
    public Lookup.Found found() {
        return new Lookup.Found(new Batch(columns, size), rowOfKey, nextRow);
    }

    private int moved(int row) {
        return row == Lookup.Found.MISSING ? row : size + row;
    }
}
