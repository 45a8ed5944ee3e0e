package dev.millrace.operator.flow;

import dev.millrace.core.type.DataType;
import dev.millrace.expression.BatchFunction;
import dev.millrace.expression.Expr;
import dev.millrace.expression.TableFunction;
import dev.millrace.operator.aggregate.Aggregation;
import dev.millrace.operator.sort.Partitioning;
import dev.millrace.operator.table.JoinedTables;
import dev.millrace.operator.table.TableJoin;
import dev.millrace.operator.window.BoundsColumns;
import dev.millrace.operator.window.Stamp;
import dev.millrace.operator.window.WindowGrid;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/** Stateless steps, each of which names the next. Branches of a UNION ALL share the steps that follow it. */
public sealed interface Flow extends Serializable {
    /** Every {@link Send} that this flow leads to. */
    Stream<Send> ends();

    /** A step with one successor. */
    sealed interface Step extends Flow {
        Flow next();

        @Override
        default Stream<Send> ends() {
            return next().ends();
        }
    }

    /** WHERE. */
    record Filter(Expr condition, BoundsColumns bounds, Flow next) implements Step {
        public static Filter of(Expr condition, int inputWidth, WindowGrid grid, Flow next) {
            BoundsColumns bounds = BoundsColumns.readBy(List.of(condition), inputWidth, grid);
            return new Filter(bounds.resolve(condition), bounds, next);
        }
    }

    /** SELECT. */
    record Project(List<Expr> expressions, BoundsColumns bounds, Flow next) implements Step {
        public static Project of(List<Expr> expressions, int inputWidth, WindowGrid grid, Flow next) {
            BoundsColumns bounds = BoundsColumns.readBy(expressions, inputWidth, grid);
            return new Project(expressions.stream().map(bounds::resolve).toList(), bounds, next);
        }
    }

    /** Code that is not ours to compile. The rows that it fails on are set aside. */
    record Apply(BatchFunction function, Flow next) implements Step {}

    /**
     * Joins a snapshot of a table.
     *
     * @param snapshot its position in {@link JoinedTables#snapshots}
     * @param partitioned whether the rows come shuffled by key, so that each subtask needs only its share of the table
     */
    record MapJoin(TableJoin join, int snapshot, boolean partitioned, Flow next) implements Step {}

    /** Joins the current rows of a keyed table, which is at position {@code table} in {@link JoinedTables#lookups}. */
    record LookupJoin(TableJoin join, int table, Flow next) implements Step {}

    /** Drops the results of windows that would overwrite those of later ones. The rows come shuffled by their first column. */
    record KeepLatest(Flow next) implements Step {}

    /** Where a stream gives its rows twice, passes on those that are {@link Stamp#UNCUT}, or else the others. */
    record Pick(boolean uncut, Flow next) implements Step {}

    /** Stamps rows by the time in their last column, for the window that cuts them. */
    record Restamp(WindowGrid grid, Flow next) implements Step {}

    /**
     * Puts each row that a table function yields in place of its arguments, which are the last columns.
     *
     * @param outer whether a row for which it yields none is kept, beside NULLs
     */
    record Generate(TableFunction function, List<DataType> argumentTypes, boolean outer, Flow next) implements Step {}

    /**
     * Runs stages on the rows of sessions that have ended, in this subtask.
     *
     * @param entry where the rows go. It leads through {@code stages}, each after those that feed it, to the results
     * @param sessionColumn tells a session's rows from those before and after them
     * @param leastRows the stages see sessions together until they have this many rows, so with 1 they see each alone
     */
    record PerSession(Flow entry, List<Stage> stages, int sessionColumn, int leastRows, Flow next) implements Step {}

    /** The half of an aggregate that runs before the shuffle, and where each of its ports leads. */
    record PreAggregate(Aggregation aggregation, List<Flow> ports) implements Flow {
        @Override
        public Stream<Send> ends() {
            return ports.stream().flatMap(Flow::ends);
        }
    }

    /** Drops the rows of each pane that cannot be among the first of their partitions. */
    record Preselect(WindowGrid grid, Partitioning partitioning, Flow next) implements Step {}

    /** LIMIT with no order, in a query on tables. It ends the scan with {@link LimitReached}. */
    record Limit(long offset, long limit, Flow next) implements Step {}

    /** Gives the same rows to several flows. */
    record Fork(List<Flow> branches) implements Flow {
        @Override
        public Stream<Send> ends() {
            return branches.stream().flatMap(Flow::ends);
        }
    }

    /** Hands rows to a destination. */
    record Send(Destination destination, Routing routing) implements Flow {
        @Override
        public Stream<Send> ends() {
            return Stream.of(this);
        }
    }
}
