package dev.millrace.operator.window;

import dev.millrace.core.batch.Batch;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The spilled rows of a key that has too many for memory, such as the one key of an operation that has none. A few other
 * keys may be among them. Rows are read anew each time that they are gone through.
 */
public interface CrowdedKey {
    /** Each pane's rows, in the order of the panes. */
    Map<Pane, Iterable<Batch>> byPane();

    /** Divides the rows of ports that {@link WindowOperation#spreads spread}. Equal rows are in the same part. */
    void forEachPart(Consumer<Map<Pane, Iterable<Batch>>> consumer);

    /** A port's rows in one window, in order, in blocks that are as large as memory allows. */
    Iterable<Batch> blocks(int port, long window);

    /** Keeps the batches that {@code rows} hands over out of memory, until {@link #clearParked}. */
    Iterable<Batch> park(Consumer<Consumer<Batch>> rows);

    /** Must follow {@link #park} before the firing ends, or a checkpoint would hold the rows. */
    void clearParked();
}
