package dev.millrace.planner.bind;

import dev.millrace.core.error.MillraceException;
import dev.millrace.expression.Expr;
import dev.millrace.operator.join.JoinKind;
import dev.millrace.planner.logical.Columns;
import dev.millrace.planner.logical.Plan;
import dev.millrace.planner.logical.TableSide;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds a join between a stream and a finite relation, with the stream on the left whichever way it was written. */
final class TableJoins {
    private TableJoins() {}

    /** The condition is over the columns of {@code left}, then those of {@code right}, and so is the result. */
    static Plan bind(JoinKind kind, Rows left, Rows right, @Nullable Expr condition) {
        boolean tableFirst = left.flow() instanceof Flow.Finite;
        Rows table = tableFirst ? left : right;
        Rows stream = tableFirst ? right : left;
        TableSide side = side(table);
        String streamName = stream.flow().origin().text();
        boolean followsStream = tableFirst
                ? kind == JoinKind.INNER || kind == JoinKind.RIGHT
                : kind != JoinKind.RIGHT && kind != JoinKind.FULL;
        if (!followsStream) {
            throw new MillraceException(
                    side.span(),
                    "the rows of " + side.name() + " cannot be kept or chosen by what the stream " + streamName
                            + " holds, since a stream never ends",
                    "Put the stream on the left, as in FROM " + streamName + " JOIN " + side.name() + " or FROM "
                            + streamName + " LEFT JOIN " + side.name() + ".");
        }
        if (!tableFirst) {
            return new Plan.Join(kind, left.plan(), right.plan(), List.of(), condition, side);
        }
        if (side.method() == TableSide.Method.LOOKUP) {
            throw new MillraceException(
                    side.span(),
                    "a lookup needs the keyed table " + side.name() + " on the right of the join",
                    "Write FROM " + streamName + " JOIN " + side.name() + ", or " + side.snapshotInstead());
        }
        IntUnaryOperator swapped = column -> column < table.width() ? column + stream.width() : column - table.width();
        Plan join = new Plan.Join(
                kind == JoinKind.RIGHT ? JoinKind.LEFT : kind,
                stream.plan(),
                table.plan(),
                List.of(),
                condition == null ? null : Columns.renumber(condition, swapped),
                side);
        List<Expr> columns = Columns.of(join);
        return Columns.project(
                join,
                IntStream.range(0, columns.size())
                        .map(swapped)
                        .mapToObj(columns::get)
                        .toList());
    }

    /** A keyed table changes under the job, so only a hint makes a snapshot of it. */
    private static TableSide side(Rows table) {
        Flow.Finite flow = (Flow.Finite) table.flow();
        boolean keyed = table.plan()
                .flatten()
                .anyMatch(node ->
                        node instanceof Plan.TableScan scan && scan.table().hasKey());
        TableSide side = new TableSide(
                Objects.requireNonNullElse(flow.hinted(), keyed ? TableSide.Method.LOOKUP : TableSide.Method.SNAPSHOT),
                flow.origin().text(),
                flow.origin().span());
        if (side.method() == TableSide.Method.LOOKUP && !keyed) {
            throw new MillraceException(
                    side.span(),
                    "GLKJOIN needs a keyed table, and " + side.name() + " is not one",
                    "Keep its rows in a table that is STORED AS ES or HBASE, or " + side.snapshotInstead());
        }
        return side;
    }
}
