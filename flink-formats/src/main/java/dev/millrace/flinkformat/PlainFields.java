package dev.millrace.flinkformat;

import dev.millrace.core.batch.BytesVector;
import java.util.Arrays;

/** Where one column's fields lie in a batch of messages. A field that is not set is NULL. */
final class PlainFields {
    private final PlainType type;
    private final Nulls nulls = new Nulls();
    private int[] starts = {};
    private int[] ends = {};

    PlainFields(PlainType type) {
        this.type = type;
    }

    PlainType type() {
        return type;
    }

    /** A column of text gives its bounds away with each batch. Others keep theirs, and never read those of a NULL. */
    void begin(int capacity) {
        nulls.begin(capacity);
        if (type.isText() || starts.length != capacity) {
            starts = new int[capacity];
            ends = new int[capacity];
        }
    }

    void grow(int capacity) {
        nulls.grow(capacity);
        starts = Arrays.copyOf(starts, capacity);
        ends = Arrays.copyOf(ends, capacity);
    }

    void set(int row, int start, int end) {
        nulls.found(row);
        starts[row] = start;
        ends[row] = end;
    }

    BytesVector texts(byte[] bytes, int count) {
        return new BytesVector(bytes, starts, ends, nulls.flags(count), count);
    }
}
