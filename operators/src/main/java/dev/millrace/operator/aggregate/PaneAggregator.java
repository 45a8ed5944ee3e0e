package dev.millrace.operator.aggregate;

import dev.millrace.core.batch.Batch;
import dev.millrace.operator.key.KeyWords;
import dev.millrace.operator.window.Journal;
import dev.millrace.operator.window.Pane;
import dev.millrace.operator.window.RowSink;
import dev.millrace.operator.window.WindowProcessor;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** What the aggregators after the shuffle share: each waiting pane merges its partial results into one table. */
abstract class PaneAggregator extends WindowProcessor<GroupTable> {
    private static final int ROWS_NOT_WORTH_COMPACTING = 1024;

    final KeyWords scratch = new KeyWords();
    private final List<GroupLayout> layouts;

    PaneAggregator(Aggregation aggregation, Journal journal, RowSink output) {
        super(aggregation.grids(), journal, output);
        layouts = IntStream.range(0, aggregation.grids().size())
                .mapToObj(aggregation::mergingLayout)
                .toList();
    }

    @Override
    protected final GroupTable newPane(Pane pane, Batch firstRows) {
        return new GroupTable(layouts.get(pane.port()), 2 * firstRows.size());
    }

    @Override
    protected final void add(Pane pane, GroupTable table, Batch rows) {
        table.add(rows, scratch);
        compactJournal(pane, table.size(), table::forEachBatch);
    }

    /** Admitting a pane may copy all its groups. */
    @Override
    protected long bytes(GroupTable table) {
        return 2 * table.memoryBytes();
    }

    /** Keeps a pane's journal in proportion to its groups, at a constant cost for each row journalled. */
    final void compactJournal(Pane pane, int groups, Consumer<Consumer<Batch>> currentRows) {
        if (journal.rows(pane) > 3L * groups + ROWS_NOT_WORTH_COMPACTING) {
            journal.clear(pane);
            currentRows.accept(rows -> journal.append(pane, rows));
        }
    }
}
