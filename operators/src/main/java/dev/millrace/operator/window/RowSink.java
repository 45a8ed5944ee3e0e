package dev.millrace.operator.window;

import dev.millrace.core.batch.Batch;
import java.util.function.Consumer;

/** Takes stamped rows. */
public interface RowSink {
    void accept(Stamp stamp, Batch rows);

    /** Passes on whatever it holds back for the windows that a watermark completes. */
    default void release(long watermark) {}

    /** A join can repeat one large value in every row of a batch, which is cheap only until something copies it. */
    default Consumer<Batch> slicesAt(Stamp stamp) {
        return rows -> rows.forEachSlice(slice -> accept(stamp, slice));
    }
}
