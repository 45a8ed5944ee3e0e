package dev.millrace.planner.logical;

import dev.millrace.core.type.DataType;
import java.util.List;

/** What a {@link Plan.Widen} does: it adds columns to rows, and may repeat rows or leave some out. */
public interface Widening {
    /** Which rows decide what one row yields. */
    enum Reach {
        /** Itself alone. */
        ROW,
        /** Others of its window, or of its table. */
        WINDOW,
        /** Others of its key, in time order. The results are a plain stream, and the last added column is their time. */
        SEQUENCE
    }

    List<DataType> addedTypes();

    Reach reach();
}
