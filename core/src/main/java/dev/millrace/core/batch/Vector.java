package dev.millrace.core.batch;

import dev.millrace.core.type.Storage;
import dev.millrace.core.value.Text;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One column's values. The arrays that a vector exposes may be longer than its size, and hold a harmless value (zero,
 * or an empty range) where the row is NULL.
 */
public abstract sealed class Vector permits LongVector, DoubleVector, BytesVector, ObjectVector {
    int size;
    private boolean @Nullable [] nulls;

    Vector(int size, boolean @Nullable [] nulls) {
        this.size = size;
        this.nulls = nulls;
    }

    /** An empty vector with room for {@code capacity} rows. It grows as needed. */
    public static Vector create(Storage storage, int capacity) {
        return switch (storage) {
            case LONG -> new LongVector(capacity);
            case DOUBLE -> new DoubleVector(capacity);
            case BYTES -> new BytesVector(capacity);
            case OBJECT -> new ObjectVector(capacity);
        };
    }

    /** A vector that holds one boxed value {@code size} times. */
    public static Vector repeat(Storage storage, @Nullable Object value, int size) {
        Vector single = create(storage, 1);
        single.appendBoxed(value);
        return single.gather(new int[size], size);
    }

    public abstract Storage storage();

    public final int size() {
        return size;
    }

    /** Which rows are NULL, or null if none is. */
    public final boolean @Nullable [] nulls() {
        return nulls;
    }

    public final boolean isNull(int row) {
        return nulls != null && nulls[row];
    }

    /** The value in the box that {@link Storage} names. For code that does not run per row. */
    public final @Nullable Object boxed(int row) {
        return isNull(row) ? null : box(row);
    }

    /** As {@link #boxed}, but text has bytes of its own, so that keeping the box does not keep a batch of messages. */
    public final @Nullable Object boxedCopy(int row) {
        Object box = boxed(row);
        return box instanceof Text text ? Text.of(text.toByteArray()) : box;
    }

    public final void appendBoxed(@Nullable Object value) {
        if (value == null) {
            appendNull();
        } else {
            appendUnboxed(value);
        }
    }

    public final void appendNull() {
        reserve(1);
        markNull(size++);
    }

    /** Appends the first {@code count} of the given rows of a vector with the same storage, copying their bytes. */
    public final void appendRows(Vector source, int[] rows, int count) {
        reserve(count);
        copyRows(source, rows, count);
        finishCopy(source, rows, count);
    }

    /** A new vector of the first {@code count} of the given rows. It may share bytes with this one. */
    public Vector gather(int[] rows, int count) {
        Vector gathered = create(storage(), count);
        gathered.appendRows(this, rows, count);
        return gathered;
    }

    /** Orders a value of this vector and one of another with the same storage. Neither is NULL. */
    public abstract int compare(int row, Vector other, int otherRow);

    /** About how many bytes of memory the rows take. */
    public abstract long byteSize();

    abstract Object box(int row);

    abstract void appendUnboxed(Object value);

    abstract int capacity();

    abstract void resize(int capacity);

    abstract void copyRows(Vector source, int[] rows, int count);

    final void finishCopy(Vector source, int[] rows, int count) {
        boolean[] sourceNulls = source.nulls;
        if (sourceNulls != null) {
            for (int i = 0; i < count; i++) {
                if (sourceNulls[rows[i]]) {
                    markNull(size + i);
                }
            }
        }
        size += count;
    }

    final void reserve(int extraRows) {
        if (size + extraRows > capacity()) {
            grow(Math.max(size + extraRows, size + (size >> 1) + 8));
        }
    }

    private void grow(int capacity) {
        resize(capacity);
        if (nulls != null) {
            nulls = Arrays.copyOf(nulls, capacity);
        }
    }

    private void markNull(int row) {
        if (nulls == null) {
            nulls = new boolean[capacity()];
        }
        nulls[row] = true;
    }
}
