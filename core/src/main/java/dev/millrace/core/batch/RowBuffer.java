package dev.millrace.core.batch;

import java.util.List;

/** Collects copies of rows into one growing batch. It takes its columns' storage from the first rows that it is given. */
public final class RowBuffer {
    private List<Vector> columns = List.of();
    private int size;

    public void append(Batch source) {
        append(source, RowNumbers.range(0, source.size()), source.size());
    }

    /** Appends the first {@code count} of the given rows. */
    public void append(Batch source, int[] rows, int count) {
        if (size == 0) {
            columns = source.columns().stream()
                    .map(column -> Vector.create(column.storage(), count))
                    .toList();
        }
        for (int column = 0; column < columns.size(); column++) {
            columns.get(column).appendRows(source.column(column), rows, count);
        }
        size += count;
    }

    public int size() {
        return size;
    }

    /** About how much heap it takes. Unlike {@link Batch#byteSize}, this looks at no row. */
    public long memoryBytes() {
        long bytes = 0;
        for (Vector column : columns) {
            bytes += (long) Long.BYTES * column.capacity();
            bytes += column instanceof BytesVector texts ? texts.bytes().length : 0;
            bytes += column instanceof ObjectVector ? column.byteSize() : 0;
        }
        return bytes;
    }

    /** The rows so far. The batch shares this buffer's vectors, so hand it on only after the last append. */
    public Batch view() {
        return new Batch(columns, size);
    }
}
