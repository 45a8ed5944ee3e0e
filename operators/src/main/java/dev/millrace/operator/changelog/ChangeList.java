package dev.millrace.operator.changelog;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.batch.LongVector;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Changes that wait to be yielded: for each, its kind and a number that leads to its values. */
final class ChangeList {
    /** Makes the rows of the first {@code count} numbers, which it may overwrite. */
    interface Values {
        Batch of(int[] numbers, int count);
    }

    private final Changes yields;
    private long[] kinds = new long[64];
    private int[] numbers = new int[64];
    private int size;

    ChangeList(Changes yields) {
        this.yields = yields;
    }

    /** Leaves out the old row of an update if it is not wanted. */
    void add(int kind, int number) {
        if (kind == Changes.UPDATE_BEFORE && yields == Changes.UPSERT) {
            return;
        }
        if (size == kinds.length) {
            kinds = Arrays.copyOf(kinds, 4 * size);
            numbers = Arrays.copyOf(numbers, 4 * size);
        }
        kinds[size] = kind;
        numbers[size++] = number;
    }

    int size() {
        return size;
    }

    /** Yields them in batches of the usual size, which do not end within an update, and is then empty. */
    void drain(Consumer<Batch> results, Values values) {
        for (int start = 0, end; start < size; start = end) {
            end = Math.min(size, start + Batch.PREFERRED_SIZE);
            end -= kinds[end - 1] == Changes.UPDATE_BEFORE ? 1 : 0;
            int count = end - start;
            Batch rows = values.of(Arrays.copyOfRange(numbers, start, end), count);
            results.accept(
                    yields.hasKinds()
                            ? rows.beside(List.of(new LongVector(Arrays.copyOfRange(kinds, start, end), null, count)))
                            : rows);
        }
        size = 0;
    }
}
