package dev.millrace.planner.bind;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;
import dev.millrace.expression.Expr;
import dev.millrace.planner.logical.Columns;
import dev.millrace.planner.logical.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives a stream's rows their time as a column, for what takes them in time order. */
final class RowTimes {
    private RowTimes() {}

    /**
     * The same rows as a plain stream with one more column, a BIGINT of epoch milliseconds. A window's rows come once for
     * each window, at its last instant.
     *
     * @param time where the query says that the event time comes from, over the rows' columns, if it does
     * @param construct what errors call the part of the query that needs it
     */
    static Rows append(Rows rows, @Nullable Expr time, Environment environment, String construct, Span span) {
        return append(rows, time, null, environment, construct, span);
    }

    /** The same for a time that is read by a date pattern, if {@code format} gives one. */
    static Rows append(
            Rows read,
            @Nullable Expr time,
            @Nullable String format,
            Environment environment,
            String construct,
            Span span) {
        Rows rows = SessionBinder.results(read);
        Flow flow = rows.flow();
        flow.requireStream(construct, span);
        Flow plain = new Flow.Plain(flow.origin(), environment.batchMillis());
        if (flow instanceof Flow.Plain) {
            return new Rows(timed(new StreamClock(environment, format, span).put(rows.plan(), time)), plain);
        }
        flow.requireBounded("given to " + construct);
        if (time != null) {
            throw new MillraceException(
                    span, "the results of a window already have a time", "Give the event time in the window.");
        }
        Expr lastInstant = new Expr.WindowBound(Expr.WindowBound.Kind.EPOCH_MILLIS, 1);
        return new Rows(new Plan.Project(rows.plan(), plus(rows.columns(), lastInstant)), plain);
    }

    private static Plan timed(Plan plan) {
        if (plan instanceof Plan.StreamScan scan) {
            List<Integer> columns = plus(scan.columns(), Plan.StreamScan.timeColumn(scan.stream()));
            return new Plan.StreamScan(scan.stream(), columns, scan.eventTime());
        }
        if (plan.isSequence()) {
            return new Plan.Project(plan, plus(Columns.of(plan), last(plan)));
        }
        if (plan instanceof Plan.Project project) {
            Plan input = timed(project.input());
            return new Plan.Project(input, plus(project.expressions(), last(input)));
        }
        if (plan instanceof Plan.Join join) {
            int width = join.left().types().size();
            Expr condition = join.condition() == null
                    ? null
                    : Columns.renumber(join.condition(), column -> column < width ? column : column + 1);
            return movedToEnd(join.with(timed(join.left()), join.right(), join.keys(), condition), width);
        }
        Plan timed = plan.mapInputs(RowTimes::timed);
        return plan instanceof Plan.Widen widen
                ? movedToEnd(timed, widen.input().types().size())
                : timed;
    }

    private static Plan movedToEnd(Plan plan, int column) {
        List<Expr> columns = new ArrayList<>(Columns.of(plan));
        columns.add(columns.remove(column));
        return Columns.project(plan, columns);
    }

    private static Expr last(Plan plan) {
        return Columns.of(plan).get(plan.types().size() - 1);
    }

    private static <T> List<T> plus(List<T> items, T item) {
        return Stream.concat(items.stream(), Stream.of(item)).toList();
    }
}
