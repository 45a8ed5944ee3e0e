package dev.millrace.planner.logical;

import dev.millrace.core.type.DataType;
import dev.millrace.expression.Expr;
import dev.millrace.operator.session.SessionRule;
import dev.millrace.operator.window.WindowSpec;
import java.util.List;

/**
 * SESSIONWINDOW. It yields the rows that are in sessions, and all above it up to {@link Results} is evaluated once for each
 * session. Those are filters, projections, aggregates, sorts, joins to tables, and widenings that are no sequence.
 *
 * <p>Its operands are the keys, then the conditions that the rule names by position, and last each row's time.
 */
public record SessionWindow(int keyCount, SessionRule rule) implements Widening {
    /** {@code window_start} of a session. */
    public static final Expr.WindowBound START = new Expr.WindowBound(WindowSpec.INFINITE);

    /** {@code window_end} of a session. */
    public static final Expr.WindowBound END = new Expr.WindowBound(0);

    /** Ends the part of a plan that runs on each session, and adds the time of each result. It has no operands. */
    public record Results() implements Widening {
        @Override
        public List<DataType> addedTypes() {
            return List.of(DataType.BIGINT);
        }

        @Override
        public Reach reach() {
            return Reach.SEQUENCE;
        }
    }

    /** Nothing reads it, since {@link Results} gives the time. */
    @Override
    public List<DataType> addedTypes() {
        return List.of(DataType.BIGINT);
    }

    @Override
    public Reach reach() {
        return Reach.SEQUENCE;
    }
}
