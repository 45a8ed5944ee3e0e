package dev.millrace.operator.streamjoin;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.expression.compile.Selection;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A join's changelog, in batches of bounded size. The two rows of an update are always in one batch. */
final class Results {
    private final Changes yields;
    private final PairBuffer pairs;
    private final @Nullable Selection filter;
    private final Consumer<Batch> sink;
    private final long[] kinds = new long[Batch.PREFERRED_SIZE];
    private final int[] kept = new int[Batch.PREFERRED_SIZE];

    /** {@code sides} are those whose columns it has, and {@code filter} is what results must still meet. */
    Results(List<Side> sides, Changes yields, @Nullable Selection filter, Consumer<Batch> sink) {
        this.yields = yields;
        this.filter = filter;
        this.sink = sink;
        pairs = new PairBuffer(sides);
    }

    void insert(Row row, @Nullable Row partner) {
        add(Changes.INSERT, row, partner);
    }

    void delete(Row row, @Nullable Row partner) {
        add(Changes.DELETE, row, partner);
    }

    void update(Row before, Row after, @Nullable Row partner) {
        if (yields != Changes.UPSERT) {
            kinds[pairs.size()] = Changes.UPDATE_BEFORE;
            pairs.add(before, partner);
        }
        add(Changes.UPDATE_AFTER, after, partner);
    }

    void flush() {
        int size = pairs.size();
        if (size == 0) {
            return;
        }
        List<Vector> columns = pairs.take();
        if (yields.hasKinds()) {
            columns.add(new LongVector(Arrays.copyOf(kinds, size), null, size));
        }
        Batch rows = new Batch(columns, size);
        int count = filter == null ? size : filter.select(rows, kept);
        if (count > 0) {
            sink.accept(count == size ? rows : rows.gather(kept, count));
        }
    }

    private void add(int kind, Row row, @Nullable Row partner) {
        kinds[pairs.size()] = kind;
        pairs.add(row, partner);
        if (pairs.isFull()) {
            flush();
        }
    }
}
