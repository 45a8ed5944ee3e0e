package dev.millrace.operator.window;

import dev.millrace.core.batch.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * What every window operator shares. Rows wait in their <em>pane</em> until its first window fires. The pane is then
 * <em>admitted</em> to the operator's window state, once, however many windows hold it, and expires after its last.
 * Windows that hold no row are never visited.
 *
 * @param <P> a waiting pane's rows
 */
public abstract class WindowProcessor<P> extends WindowRunner {
    protected final Journal journal;

    private final RowSink output;
    private final NavigableMap<Pane, P> waiting = new TreeMap<>();
    private final NavigableMap<Long, List<Pane>> admittedByLast = new TreeMap<>();
    private long waitingBytes;

    protected WindowProcessor(List<WindowGrid> grids, Journal journal, RowSink output) {
        super(grids, journal);
        this.journal = journal;
        this.output = output;
    }

    @Override
    public void receive(Pane pane, Batch rows) {
        record(pane, rows);
        P held = waiting.get(pane);
        if (held == null) {
            held = newPane(pane, rows);
            waiting.put(pane, held);
            waitingBytes += bytes(held);
        }
        if (rows.size() > 0) {
            waitingBytes -= bytes(held);
            add(pane, held, rows);
            waitingBytes += bytes(held);
        }
    }

    @Override
    public final long memoryBytes() {
        return waitingBytes + admittedBytes();
    }

    /** Where only changes are yielded, says that the totals which the journal gave back have been. */
    public void forgetChanges() {}

    /**
     * Fires every window that a watermark completes.
     *
     * @param resumedAt when the job last started or recovered, on its clock
     */
    public final void advance(long watermark, long resumedAt) {
        long closed = grid.lastClosedBy(watermark);
        while (fired() < closed) {
            OptionalLong next = nextWindow(resumedAt);
            if (next.isEmpty() || next.getAsLong() > closed) {
                resumeAfter(closed);
            } else {
                resumeAfter(next.getAsLong());
                admitAndFire(fired());
            }
        }
        output.release(watermark);
    }

    /** The next window that has anything to yield. */
    protected OptionalLong nextWindow(long resumedAt) {
        if (!admittedByLast.isEmpty()) {
            return OptionalLong.of(fired() + 1);
        }
        return waiting.isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(Math.max(fired() + 1, waiting.firstKey().first()));
    }

    protected abstract P newPane(Pane pane, Batch firstRows);

    protected abstract void add(Pane pane, P held, Batch rows);

    /** The memory that a waiting pane takes, or will when it is admitted. */
    protected abstract long bytes(P held);

    protected abstract void admit(Pane pane, P held);

    protected abstract long admittedBytes();

    /** The last window for which the journal needs a pane that is being admitted. */
    protected long journalledUntil(Pane pane) {
        return pane.last();
    }

    /** Yields a window's results, and then lets go of the panes for which it was the last. */
    protected abstract void fire(long window, Consumer<Batch> results);

    private void admitAndFire(long window) {
        while (!waiting.isEmpty() && waiting.firstKey().first() <= window) {
            Map.Entry<Pane, P> entry = waiting.pollFirstEntry();
            Pane pane = entry.getKey();
            waitingBytes -= bytes(entry.getValue());
            admit(pane, entry.getValue());
            admittedByLast
                    .computeIfAbsent(journalledUntil(pane), unused -> new ArrayList<>())
                    .add(pane);
        }
        fire(window, output.slicesAt(grid.resultStamp(window)));
        while (!admittedByLast.isEmpty() && admittedByLast.firstKey() <= window) {
            admittedByLast.pollFirstEntry().getValue().forEach(journal::drop);
        }
    }
}
