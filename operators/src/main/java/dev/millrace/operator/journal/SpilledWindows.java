package dev.millrace.operator.journal;

import dev.millrace.core.batch.Batch;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.operator.window.Firing;
import dev.millrace.operator.window.Pane;
import dev.millrace.operator.window.RowSink;
import dev.millrace.operator.window.WindowOperation;
import dev.millrace.operator.window.WindowRunner;
import java.util.List;

/**
 * Runs an operation whose state is in the journal alone. New rows are only journalled. When windows are due, their rows
 * are read back a part of the keys at a time, and each part is given to a processor of its own.
 */
final class SpilledWindows extends WindowRunner {
    private final WindowOperation operation;
    private final Pages pages;
    private final PagedJournal journal;
    private final RowSink output;
    private final EvaluationContext context;

    SpilledWindows(Pages pages, PagedJournal journal, RowSink output, EvaluationContext context) {
        super(pages.operation.grids(), journal);
        operation = pages.operation;
        this.pages = pages;
        this.journal = journal;
        this.output = output;
        this.context = context;
    }

    @Override
    public void receive(Pane pane, Batch rows) {
        record(pane, rows);
    }

    @Override
    public long memoryBytes() {
        return 0;
    }

    /** Fires the windows that a watermark completes, and returns whether there were any. */
    boolean fire(long watermark, long resumedAt, boolean repeatsTotals) {
        long closed = grid.lastClosedBy(watermark);
        if (closed <= fired()) {
            return false;
        }
        List<Pane> due = journal.panesFrom(closed);
        List<Pane> arrived = due.stream().filter(pane -> !pane.isTotals()).toList();
        boolean fires = operation.yieldsEverySlide()
                ? grid.firstAfter(resumedAt) <= closed
                : !(grid.isInfinite() ? arrived : due).isEmpty();
        if (fires) {
            List<Pane> announced = operation.keepsTotals() ? arrived : List.of();
            fire(
                    new Firing(operation, context, fired(), watermark, resumedAt, repeatsTotals, announced, output),
                    journal.shelf(due));
            for (Pane pane : due) {
                if (pane.last() <= closed && !grid.isInfinite()) {
                    journal.drop(pane);
                } else if (operation.keepsTotals() && !pane.isTotals()) {
                    journal.move(pane, pane.totals());
                }
            }
        }
        resumeAfter(closed);
        return fires;
    }

    private void fire(Firing firing, Shelf due) {
        if (!operation.yieldsOnlyChanges() || firing.repeatsTotals()) {
            fireInParts(firing, due);
            return;
        }
        due.only(pane -> !pane.isTotals() && pane.port() == 0)
                .forEachPartOfKeys(
                        journal.partBytes(),
                        changes -> fireInParts(firing, due.withKeysOf(changes)),
                        changes -> fireInParts(firing, due.withKeysOf(changes)));
    }

    private void fireInParts(Firing firing, Shelf shelf) {
        shelf.forEachPartOfKeys(
                journal.partBytes(),
                part -> firing.replay(part, output),
                key -> operation.fireCrowded(new ShelvedKey(pages, key, journal.partBytes()), firing));
    }
}
