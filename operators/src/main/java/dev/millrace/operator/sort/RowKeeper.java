package dev.millrace.operator.sort;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BatchList;
import dev.millrace.core.batch.RowBuffer;
import dev.millrace.operator.window.Journal;
import dev.millrace.operator.window.Pane;
import dev.millrace.operator.window.RowSink;
import dev.millrace.operator.window.WindowProcessor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs {@link WindowRows}. Under a LIMIT, a pane keeps only the rows that could be among the first. */
final class RowKeeper extends WindowProcessor<RowKeeper.Held> {
    /** A pane's rows. */
    static final class Held {
        private BatchList rows = new BatchList();
    }

    private record Admitted(long lastWindow, List<Batch> batches, long bytes) {}

    /** Sorting boxes each row's number, and lists it twice. */
    private static final int SORTING_BYTES_PER_ROW = 32;

    private final @Nullable Ordering ordering;
    private final List<Admitted> admitted = new ArrayList<>();
    private long admittedBytes;

    RowKeeper(WindowRows operation, Journal journal, RowSink output) {
        super(operation.grids(), journal, output);
        ordering = operation.ordering();
    }

    @Override
    protected Held newPane(Pane pane, Batch firstRows) {
        return new Held();
    }

    @Override
    protected void add(Pane pane, Held held, Batch rows) {
        held.rows.add(rows);
        if (ordering != null && held.rows.rows() / 2 > ordering.kept()) {
            Batch candidates = ordering.candidates(concatenate(held.rows.batches().stream()));
            held.rows = new BatchList();
            held.rows.add(candidates);
            journal.clear(pane);
            journal.append(pane, candidates);
        }
    }

    @Override
    protected long bytes(Held held) {
        long bytes = held.rows.byteSize();
        return ordering == null ? bytes : 2 * bytes + SORTING_BYTES_PER_ROW * held.rows.rows();
    }

    @Override
    protected void admit(Pane pane, Held held) {
        admitted.add(new Admitted(pane.last(), held.rows.batches(), bytes(held)));
        admittedBytes += bytes(held);
    }

    @Override
    protected long admittedBytes() {
        return admittedBytes;
    }

    @Override
    protected void fire(long window, Consumer<Batch> results) {
        Stream<Batch> batches = admitted.stream().flatMap(pane -> pane.batches().stream());
        if (ordering == null) {
            batches.forEach(results);
        } else {
            ordering.yieldSorted(concatenate(batches), results);
        }
        admitted.removeIf(pane -> pane.lastWindow() <= window);
        admittedBytes = admitted.stream().mapToLong(Admitted::bytes).sum();
    }

    private static Batch concatenate(Stream<Batch> batches) {
        RowBuffer all = new RowBuffer();
        batches.forEach(all::append);
        return all.view();
    }
}
