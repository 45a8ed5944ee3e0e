package dev.millrace.operator.journal;

import dev.millrace.core.batch.Batch;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.operator.state.StateSize;
import dev.millrace.operator.window.Pane;
import dev.millrace.operator.window.RowSink;
import dev.millrace.operator.window.Stamp;
import dev.millrace.operator.window.WindowOperation;
import dev.millrace.operator.window.WindowProcessor;
import dev.millrace.operator.window.WindowRunner;
import java.util.function.LongSupplier;

/**
 * One subtask of a window operation, with its journal. Its state is in a processor's memory while it fits the budget, and
 * otherwise in the journal alone. A checkpoint is the same either way: the pages, and {@link #fired}.
 */
public final class WindowState {
    private final WindowOperation operation;
    private final Pages pages;
    private final PagedJournal journal;
    private final LongSupplier budget;
    private final RowSink output;
    private final EvaluationContext context;
    private WindowRunner runner;
    /** Whether totals that have not changed are still to be yielded once, as they are after a restore. */
    private boolean repeatsTotals;

    private boolean yielded;

    /** {@code budget} gives the bytes that it may hold, which can change at any time. */
    public WindowState(
            WindowOperation operation,
            PageStore store,
            int subtask,
            int parallelism,
            LongSupplier budget,
            RowSink output,
            EvaluationContext context) {
        this.operation = operation;
        this.budget = budget;
        this.output = output;
        this.context = context;
        pages = new Pages(operation, store, subtask, parallelism);
        journal = new PagedJournal(pages, budget);
        runner = operation.open(journal, this::pass, context);
    }

    /** Takes up the pages in the store, and journals their rows anew under this subtask's own numbers. */
    public void restore(long fired) {
        runner.resumeAfter(fired);
        repeatsTotals = true;
        pages.takeRestored(this::receive);
    }

    public void accept(int port, Stamp stamp, Batch rows) {
        runner.accept(port, stamp, rows);
        spillIfLarge();
    }

    /** As {@link WindowProcessor#advance}. Spilled windows that complete together yield key by key. */
    public void advance(long watermark, long resumedAt) {
        boolean mayHaveShrunk = false;
        if (runner instanceof SpilledWindows spilled) {
            mayHaveShrunk = spilled.fire(watermark, resumedAt, repeatsTotals);
        } else {
            ((WindowProcessor<?>) runner).advance(watermark, resumedAt);
        }
        repeatsTotals &= !yielded;
        output.release(watermark);
        // Well under the budget, so that state near it does not go back and forth.
        if (mayHaveShrunk && journal.cost() < budget.getAsLong() / 2) {
            load();
        }
        spillIfLarge();
    }

    /** Brings the store up to date, for a checkpoint. */
    public void save() {
        journal.save();
    }

    public long fired() {
        return runner.fired();
    }

    public StateSize size() {
        return new StateSize(
                runner.memoryBytes() + journal.unsavedBytes(),
                runner instanceof SpilledWindows ? pages.storedBytes() : 0,
                journal.rows(),
                operation.growsWithoutEnd());
    }

    private void pass(Stamp stamp, Batch rows) {
        yielded = true;
        output.accept(stamp, rows);
    }

    private void receive(Pane pane, Batch rows) {
        runner.receive(pane, rows);
        spillIfLarge();
    }

    public void spillIfLarge() {
        if (runner.memoryBytes() > budget.getAsLong()) {
            changeTo(new SpilledWindows(pages, journal, this::pass, context));
        }
    }

    private void load() {
        WindowProcessor<?> processor = operation.open(journal, this::pass, context);
        changeTo(processor);
        if (!repeatsTotals) {
            processor.forgetChanges();
        }
    }

    private void changeTo(WindowRunner next) {
        next.resumeAfter(runner.fired());
        runner = next;
        journal.startOver(next instanceof SpilledWindows, this::receive);
    }
}
