package dev.millrace.core.batch;

import dev.millrace.core.type.Storage;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Structs that are held as a vector for each field. A struct is boxed, and a field is gathered, only when it is asked
 * for. Nothing can be appended.
 */
public final class StructVector extends ObjectVector {
    private final @Nullable Vector[] fields;

    /** Each struct's row in the fields, or null if that is its own number. */
    private final int @Nullable [] fieldRows;

    private @Nullable Object @Nullable [] boxes;

    /** Wraps the arrays. A field that has no vector is always NULL, and every field of a NULL struct must be. */
    public StructVector(@Nullable Vector[] fields, boolean @Nullable [] nulls, int size) {
        this(fields, null, nulls, size);
    }

    private StructVector(@Nullable Vector[] fields, int @Nullable [] fieldRows, boolean @Nullable [] nulls, int size) {
        super(new Object[0], nulls, size);
        this.fields = fields;
        this.fieldRows = fieldRows;
    }

    /** One field of any vector of structs. It is NULL where the struct is. */
    public static Vector field(Vector structs, int index, Storage storage) {
        Vector held = structs instanceof StructVector columnar ? columnar.field(index) : null;
        if (held != null) {
            return held;
        }
        Vector unboxed = Vector.create(storage, structs.size());
        for (int row = 0; row < structs.size(); row++) {
            unboxed.appendBoxed(structs.boxed(row) instanceof List<?> struct ? struct.get(index) : null);
        }
        return unboxed;
    }

    public int width() {
        return fields.length;
    }

    /** Null if the field has no vector. */
    public @Nullable Vector field(int index) {
        Vector field = fields[index];
        return field == null || fieldRows == null ? field : field.gather(fieldRows, size);
    }

    @Override
    public @Nullable Object[] values() {
        if (boxes == null) {
            @Nullable Object[] all = new Object[size];
            for (int row = 0; row < size; row++) {
                all[row] = boxed(row);
            }
            boxes = all;
        }
        return boxes;
    }

    @Override
    public StructVector gather(int[] rows, int count) {
        int[] gatheredRows = Arrays.copyOf(rows, count);
        boolean[] nulls = nulls();
        boolean[] gatheredNulls = nulls == null ? null : new boolean[count];
        for (int i = 0; nulls != null && gatheredNulls != null && i < count; i++) {
            gatheredNulls[i] = nulls[rows[i]];
        }
        for (int i = 0; fieldRows != null && i < count; i++) {
            gatheredRows[i] = fieldRows[rows[i]];
        }
        return new StructVector(fields, gatheredRows, gatheredNulls, count);
    }

    @Override
    Object box(int row) {
        int fieldRow = fieldRows == null ? row : fieldRows[row];
        @Nullable Object[] values = new Object[fields.length];
        for (int index = 0; index < values.length; index++) {
            Vector field = fields[index];
            values[index] = field == null ? null : field.boxedCopy(fieldRow);
        }
        return Arrays.asList(values);
    }

    @Override
    int capacity() {
        return size;
    }

    @Override
    void resize(int capacity) {
        throw new UnsupportedOperationException("structs that are held by field cannot be appended to");
    }
}
