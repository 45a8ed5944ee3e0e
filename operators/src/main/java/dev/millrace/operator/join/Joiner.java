package dev.millrace.operator.join;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BatchList;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.operator.key.KeyWords;
import dev.millrace.operator.window.Journal;
import dev.millrace.operator.window.Pane;
import dev.millrace.operator.window.RowSink;
import dev.millrace.operator.window.WindowProcessor;
import java.util.function.Consumer;

/** Runs a {@link WindowJoin}: for each window, the pairs, and then the rows that its kind keeps without a partner. */
final class Joiner extends WindowProcessor<BatchList> {
    /** A row's link in its chain, and the key that it may bring. */
    private static final int INDEX_BYTES_PER_ROW = 32;

    private final Matcher matcher;
    private JoinIndex index;

    Joiner(WindowJoin join, Journal journal, RowSink output, EvaluationContext context) {
        super(join.grids(), journal, output);
        matcher = new Matcher(join, context);
        index = new JoinIndex(join, new KeyWords(), 0);
    }

    @Override
    protected BatchList newPane(Pane pane, Batch firstRows) {
        return new BatchList();
    }

    @Override
    protected void add(Pane pane, BatchList held, Batch rows) {
        held.add(rows);
    }

    @Override
    protected long bytes(BatchList held) {
        return 2 * held.byteSize() + INDEX_BYTES_PER_ROW * held.rows();
    }

    @Override
    protected void admit(Pane pane, BatchList held) {
        held.batches().forEach(rows -> index.add(pane.port(), rows, pane.last()));
    }

    @Override
    protected long admittedBytes() {
        return index.memoryBytes();
    }

    @Override
    protected void fire(long window, Consumer<Batch> results) {
        matcher.yieldPairs(index, window, results);
        matcher.yieldLeft(index, results);
        matcher.yieldRight(index, results);
        index = index.expire(window);
    }
}
