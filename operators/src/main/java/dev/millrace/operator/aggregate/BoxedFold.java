package dev.millrace.operator.aggregate;

import dev.millrace.core.batch.Vector;
import dev.millrace.core.type.Storage;
import dev.millrace.core.value.BoxedOrder;
import dev.millrace.core.value.Text;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** SUM of wide decimals, and MIN and MAX of text and boxed values. */
final class BoxedFold implements Fold {
    /** A reference, and a decimal or the headers of some text. */
    private static final long BYTES_PER_GROUP = 48;

    private final AggregateCall.Kind kind;
    private final Storage storage;
    private @Nullable Object[] results = new Object[0];
    private long textBytes;

    BoxedFold(AggregateCall.Kind kind, Storage storage) {
        this.kind = kind;
        this.storage = storage;
    }

    @Override
    public void reserve(int groups) {
        if (groups > results.length) {
            results = Arrays.copyOf(results, Fold.grownCapacity(results.length, groups));
        }
    }

    @Override
    public void add(int[] groups, Vector values, int count) {
        int better = kind == AggregateCall.Kind.MAX ? 1 : -1;
        for (int i = 0; i < count; i++) {
            Object value = values.boxed(i);
            Object result = results[groups[i]];
            if (value == null) {
                continue;
            }
            if (result != null && kind == AggregateCall.Kind.SUM) {
                results[groups[i]] = ((BigDecimal) result).add((BigDecimal) value);
            } else if (result == null || BoxedOrder.compare(value, result) * better > 0) {
                // A copy, since a view would keep all its neighbours' bytes alive.
                put(groups[i], value instanceof Text text ? Text.of(text.toByteArray()) : value);
            }
        }
    }

    @Override
    public Vector get(int[] groups, int count) {
        Vector values = Vector.create(storage, count);
        for (int i = 0; i < count; i++) {
            values.appendBoxed(results[groups[i]]);
        }
        return values;
    }

    @Override
    public void set(int[] groups, Vector values, int count) {
        for (int i = 0; i < count; i++) {
            put(groups[i], values.boxed(i));
        }
    }

    @Override
    public long memoryBytes() {
        return BYTES_PER_GROUP * results.length + textBytes;
    }

    private void put(int group, @Nullable Object value) {
        textBytes -= results[group] instanceof Text text ? text.length() : 0;
        textBytes += value instanceof Text text ? text.length() : 0;
        results[group] = value;
    }
}
