package dev.millrace.core.batch;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.type.Storage;
import dev.millrace.core.value.BoxedOrder;
import dev.millrace.core.value.Text;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Wide decimals, arrays, maps and structs, each boxed. */
public sealed class ObjectVector extends Vector permits StructVector {
    private static final long BOX_BYTES = 24;
    private static final long ENTRY_BYTES = 48;
    private static final int SAMPLED_ROWS = 16;

    private @Nullable Object[] values;

    public ObjectVector(int capacity) {
        this(new Object[capacity], null, 0);
    }

    /** Wraps the arrays, which have the same length. */
    public ObjectVector(@Nullable Object[] values, boolean @Nullable [] nulls, int size) {
        super(size, nulls);
        this.values = values;
    }

    public @Nullable Object[] values() {
        return values;
    }

    public void append(Object value) {
        reserve(1);
        values[size++] = value;
    }

    @Override
    public Storage storage() {
        return Storage.OBJECT;
    }

    @Override
    public int compare(int row, Vector other, int otherRow) {
        return BoxedOrder.compare(boxed(row), other.boxed(otherRow));
    }

    @Override
    public long byteSize() {
        int samples = Math.min(size, SAMPLED_ROWS);
        long bytes = 0;
        for (int sample = 0; sample < samples; sample++) {
            bytes += byteSize(boxed((int) ((long) sample * size / samples)));
        }
        return samples == 0 ? 0 : bytes * size / samples;
    }

    /** About how much heap a boxed value takes. */
    public static long byteSize(@Nullable Object value) {
        if (value instanceof List<?> list) {
            return ENTRY_BYTES + list.stream().mapToLong(ObjectVector::byteSize).sum();
        } else if (value instanceof Map<?, ?> map) {
            return ENTRY_BYTES
                    + map.entrySet().stream()
                            .mapToLong(entry -> ENTRY_BYTES + byteSize(entry.getKey()) + byteSize(entry.getValue()))
                            .sum();
        } else if (value instanceof Text text) {
            return ENTRY_BYTES + text.length();
        }
        return value instanceof BigDecimal ? BOX_BYTES + ENTRY_BYTES : BOX_BYTES;
    }

    @Override
    Object box(int row) {
        return requireNonNull(values[row]);
    }

    @Override
    void appendUnboxed(Object value) {
        append(value);
    }

    @Override
    int capacity() {
        return values.length;
    }

    @Override
    void resize(int capacity) {
        values = Arrays.copyOf(values, capacity);
    }

    @Override
    void copyRows(Vector source, int[] rows, int count) {
        @Nullable Object[] from = ((ObjectVector) source).values();
        for (int i = 0; i < count; i++) {
            values[size + i] = from[rows[i]];
        }
    }
}
