package dev.millrace.flinksql.plan;

import dev.millrace.core.type.DataType;
import dev.millrace.expression.Expr;
import dev.millrace.operator.flow.Flow;
import dev.millrace.operator.flow.Stage;
import dev.millrace.operator.join.WindowJoin;
import dev.millrace.operator.window.BoundsColumns;
import dev.millrace.operator.window.WindowGrid;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexInputRef;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalWindowJoin;
import org.apache.flink.table.types.logical.LogicalType;

/** Puts a join in windows on our operator. */
record WindowJoins(
        Lowering lowering, StreamPhysicalWindowJoin join, JoinTerms terms, WindowedRows left, WindowedRows right)
        implements Windows.Operation {
    /** Nothing if it cannot run there. */
    static Optional<Windows.Operation> of(Lowering lowering, Windows windows, StreamPhysicalWindowJoin join) {
        JoinTerms terms = JoinTerms.of(join).orElse(null);
        WindowedRows left = WindowedRows.of(join.getLeft(), join.leftWindowing(), windows)
                .map(rows -> join.getJoinType().generatesNullsOnLeft() ? rows.marked() : rows)
                .orElse(null);
        WindowedRows right = WindowedRows.of(join.getRight(), join.rightWindowing(), windows)
                .map(rows -> join.getJoinType().generatesNullsOnRight() ? rows.marked() : rows)
                .orElse(null);
        if (terms == null
                || left == null
                || right == null
                || !left.cut().windows().equals(right.cut().windows())) {
            return Optional.empty();
        }
        WindowJoins found = new WindowJoins(lowering, join, terms, left, right);
        Stream<Integer> compared = Stream.of(
                        terms.leftKeys().stream(),
                        terms.rightKeys().stream().map(key -> left.places().size() + key),
                        Stream.ofNullable(terms.condition()).flatMap(WindowedRows::columnsOf))
                .flatMap(columns -> columns);
        return compared.map(found.places()::get).anyMatch(place -> place < 0) ? Optional.empty() : Optional.of(found);
    }

    @Override
    public Optional<WindowGrid> windowsOfResults() {
        return join.getJoinType().isOuterJoin()
                ? Optional.empty()
                : Optional.of(left.cut().windows());
    }

    @Override
    public void lower(Flow next) {
        List<Integer> places = places();
        List<LogicalType> pair =
                Stream.concat(left.types().stream(), right.types().stream()).toList();
        Expr condition = terms.condition() == null
                ? null
                : lowering.expressions.condition(
                        pair,
                        Expressions.replaceColumns(
                                terms.condition(),
                                column -> new RexInputRef(places.get(column.getIndex()), column.getType())));
        WindowGrid results = left.cut().grid().ofResults();
        WindowJoin operation = new WindowJoin(
                terms.kind(),
                input(left, terms.leftKeys()),
                input(right, terms.rightKeys()),
                terms.nullSafe(),
                condition,
                BoundsColumns.readBy(List.of(), pair.size(), results));
        int width = terms.kind().yieldsPairs() ? pair.size() : left.width();
        Stage stage = lowering.stages.add(new Stage(
                lowering.stages.nextId(),
                operation,
                Flow.Project.of(outputs(places, pair.size()), width, results, next)));
        lowering.stages.describeOurs(operation.describe());
        left.feed(lowering, stage.entry(0));
        right.feed(lowering, stage.entry(1));
    }

    /** Those of the left columns and then the right ones, in a pair of stored rows. */
    private List<Integer> places() {
        return Stream.concat(
                        left.places().stream(),
                        right.places().stream().map(place -> place < 0 ? place : left.width() + place))
                .toList();
    }

    private static WindowJoin.Input input(WindowedRows side, List<Integer> keys) {
        return new WindowJoin.Input(
                side.cut().grid(),
                side.held(),
                keys.stream().map(side.places()::get).toList());
    }

    private List<Expr> outputs(List<Integer> places, int pairWidth) {
        List<DataType> types = Rels.held(join);
        List<Expr> outputs = new ArrayList<>();
        for (int column = 0; column < types.size(); column++) {
            int place = places.get(column);
            if (place >= 0) {
                outputs.add(new Expr.Input(place, types.get(column)));
                continue;
            }
            Expr bound = left.bound(place);
            boolean isLeft = column < left.places().size();
            boolean padded = isLeft
                    ? join.getJoinType().generatesNullsOnLeft()
                    : join.getJoinType().generatesNullsOnRight();
            Expr present = new Expr.Input((isLeft ? left.width() : pairWidth) - 1, DataType.BOOLEAN);
            outputs.add(
                    padded
                            ? new Expr.Call(
                                    "case", List.of(present, bound, new Expr.Literal(null, bound.type())), bound.type())
                            : bound);
        }
        return outputs;
    }
}
