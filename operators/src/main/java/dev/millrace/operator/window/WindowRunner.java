package dev.millrace.operator.window;

import dev.millrace.core.batch.Batch;
import java.util.List;

/** Takes an operation's rows into panes, wherever it keeps them, and knows which windows have fired. */
public abstract class WindowRunner {
    protected final WindowGrid grid;

    private final List<WindowGrid> grids;
    private final Journal journal;
    private long fired = Long.MIN_VALUE;

    protected WindowRunner(List<WindowGrid> grids, Journal journal) {
        this.grids = grids;
        this.grid = grids.get(0);
        this.journal = journal;
    }

    public final void accept(int port, Stamp stamp, Batch rows) {
        Pane pane = grids.get(port).pane(port, stamp);
        if (pane.isInNoWindow()) {
            return;
        }
        if (pane.first() <= fired) {
            throw new IllegalStateException(pane + " came after window " + fired + " fired, but is not marked late");
        }
        receive(pane, rows);
    }

    /** Takes rows that are new, or that the journal gives back. */
    public abstract void receive(Pane pane, Batch rows);

    /** About how much heap its state takes, or will when its panes are admitted. It is asked after every batch. */
    public abstract long memoryBytes();

    /** The last window that has fired. With the journal, it is the whole state. */
    public final long fired() {
        return fired;
    }

    public final void resumeAfter(long window) {
        fired = window;
    }

    /** Journals rows, or announces their pane if there are none. */
    protected final void record(Pane pane, Batch rows) {
        if (rows.size() == 0) {
            journal.announce(pane);
        } else {
            journal.append(pane, rows);
        }
    }
}
