package dev.millrace.operator.streamjoin;

import dev.millrace.expression.Expr;
import dev.millrace.operator.join.JoinKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Joins rows whose event times are close. Rows are only added, to its inputs and its results. It yields the left
 * columns and the right ones.
 *
 * @param nullSafe for each key, whether NULL matches NULL
 * @param condition over the left columns followed by the right ones
 * @param timeColumns for each side, a column of microseconds, never NULL, on the scale of the watermark's milliseconds
 * @param leastMillis the least that the left time less the right time may be, in whole milliseconds
 * @param greatestMillis the greatest
 */
public record IntervalJoin(
        JoinKind kind,
        JoinInput left,
        JoinInput right,
        List<Boolean> nullSafe,
        @Nullable Expr condition,
        List<Integer> timeColumns,
        long leastMillis,
        long greatestMillis)
        implements StreamJoin {
    @Override
    public String describe() {
        return "IntervalJoin (" + kind + ")";
    }
}
