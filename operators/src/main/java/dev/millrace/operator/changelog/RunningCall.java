package dev.millrace.operator.changelog;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.type.DataType;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One function of a {@link GroupAggregate}, with Flink's arithmetic. It ignores a NULL argument.
 *
 * @param argument a column, or {@link #NONE} for {@code COUNT(*)}
 * @param filter a BOOLEAN column that must be true for a row to count, or {@link #NONE}
 * @param type the result's
 */
public record RunningCall(Kind kind, int argument, int filter, DataType type) implements Serializable {
    public static final int NONE = -1;

    /** The last four choose one of the values, and ignore withdrawals. */
    public enum Kind {
        COUNT,
        SUM,
        /** A sum that is zero, not NULL, while it has no value. */
        SUM_OR_ZERO,
        AVERAGE,
        /** A MIN that keeps every value, for when it is withdrawn. */
        LEAST,
        GREATEST,
        MIN,
        MAX,
        FIRST,
        LAST;

        public boolean keepsValues() {
            return this == LEAST || this == GREATEST;
        }

        public boolean chooses() {
            return compareTo(MIN) >= 0;
        }
    }

    public RunningCall filteredBy(int column) {
        return new RunningCall(kind, argument, column, type);
    }

    /** A filter's values, in which NULL is zero like FALSE. Null if there is no filter. */
    static long @Nullable [] truths(Batch rows, int filter) {
        return filter == NONE ? null : ((LongVector) rows.column(filter)).values();
    }
}
