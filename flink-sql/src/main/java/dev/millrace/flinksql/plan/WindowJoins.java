package dev.millrace.flinksql.plan;

import dev.millrace.core.type.DataType;
import dev.millrace.expression.Expr;
import dev.millrace.operator.flow.Flow;
import dev.millrace.operator.flow.Stage;
import dev.millrace.operator.join.WindowJoin;
import dev.millrace.operator.window.BoundsColumns;
import dev.millrace.operator.window.WindowGrid;
import dev.millrace.rowdata.FlinkTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalWindowJoin;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalWindowTableFunction;
import org.apache.flink.table.types.logical.LogicalType;

/**
 * Puts a join of two window functions on our operator. A row is stored once, without its window's columns, however many
 * windows hold it, and the columns are added to the results. So nothing before the join may compute with them.
 */
record WindowJoins(Lowering lowering, Windows windows) {
    /**
     * One side, as a calculation over the window function's input.
     *
     * @param places for each of the side's columns, its position among those that are stored, or else -1 for
     *     {@code window_start}, -2 for {@code window_end} and -3 for {@code window_time}
     */
    private record Side(RelNode input, WindowGrid grid, Calculation stored, List<Integer> places) {
        List<LogicalType> types() {
            return stored.outputs().stream().map(Rels::type).toList();
        }

        WindowJoin.Input toInput(List<Integer> keys) {
            return new WindowJoin.Input(
                    grid,
                    types().stream().map(FlinkTypes::heldAs).toList(),
                    keys.stream().map(places::get).toList());
        }
    }

    /** Returns whether it can. */
    boolean lower(StreamPhysicalWindowJoin join, Flow next) {
        JoinTerms terms = JoinTerms.of(join).orElse(null);
        Side left =
                side(join.getLeft(), join.getJoinType().generatesNullsOnLeft()).orElse(null);
        Side right = side(join.getRight(), join.getJoinType().generatesNullsOnRight())
                .orElse(null);
        if (terms == null || left == null || right == null || !left.grid().equals(right.grid())) {
            return false;
        }
        int leftWidth = left.stored().outputs().size();
        List<Integer> places = Stream.concat(
                        left.places().stream(),
                        right.places().stream().map(place -> place < 0 ? place : leftWidth + place))
                .toList();
        Stream<Integer> compared = Stream.of(
                        terms.leftKeys().stream(),
                        terms.rightKeys().stream().map(key -> left.places().size() + key),
                        Stream.ofNullable(terms.condition()).flatMap(WindowJoins::columnsOf))
                .flatMap(columns -> columns);
        if (compared.anyMatch(column -> places.get(column) < 0)) {
            return false;
        }
        List<LogicalType> pair =
                Stream.concat(left.types().stream(), right.types().stream()).toList();
        Expr condition = terms.condition() == null
                ? null
                : lowering.expressions.condition(
                        pair,
                        Expressions.replaceColumns(
                                terms.condition(),
                                column -> new RexInputRef(places.get(column.getIndex()), column.getType())));
        WindowGrid results = left.grid().ofResults();
        WindowJoin operation = new WindowJoin(
                terms.kind(),
                left.toInput(terms.leftKeys()),
                right.toInput(terms.rightKeys()),
                terms.nullSafe(),
                condition,
                BoundsColumns.readBy(List.of(), pair.size(), results));
        int width = terms.kind().yieldsPairs() ? pair.size() : leftWidth;
        Stage stage = lowering.stages.add(new Stage(
                lowering.stages.nextId(),
                operation,
                Flow.Project.of(outputs(join, left, places, pair.size()), width, results, next)));
        lowering.stages.describeOurs(operation.describe());
        feed(left, stage.entry(0));
        feed(right, stage.entry(1));
        return true;
    }

    private static List<Expr> outputs(StreamPhysicalWindowJoin join, Side left, List<Integer> places, int pairWidth) {
        List<DataType> types = Rels.held(join);
        List<Expr> outputs = new ArrayList<>();
        for (int column = 0; column < types.size(); column++) {
            int place = places.get(column);
            if (place >= 0) {
                outputs.add(new Expr.Input(place, types.get(column)));
                continue;
            }
            Expr bound = Windows.bounds(left.grid()).get(-1 - place);
            boolean isLeft = column < left.places().size();
            boolean padded = isLeft
                    ? join.getJoinType().generatesNullsOnLeft()
                    : join.getJoinType().generatesNullsOnRight();
            Expr present = new Expr.Input((isLeft ? left.stored().outputs().size() : pairWidth) - 1, DataType.BOOLEAN);
            outputs.add(
                    padded
                            ? new Expr.Call(
                                    "case", List.of(present, bound, new Expr.Literal(null, bound.type())), bound.type())
                            : bound);
        }
        return outputs;
    }

    private void feed(Side side, Flow entry) {
        lowering.feed(
                side.input(),
                Optional.of(side.grid()),
                lowering.expressions.steps(Rels.types(side.input()), false, side.stored(), entry));
    }

    /** A side that is {@code padded} stores a last column of TRUE, to tell its rows from padding. */
    private Optional<Side> side(RelNode joined, boolean padded) {
        RelNode top = Rels.belowExchange(joined);
        Optional<Calculation> own = Lowering.calculation(top);
        if (!((own.isPresent() ? top.getInput(0) : top) instanceof StreamPhysicalWindowTableFunction function)) {
            return Optional.empty();
        }
        Calculation calculation = own.orElseGet(() ->
                new Calculation(null, List.copyOf(lowering.expressions.rex().identityProjects(top.getRowType()))));
        int width = Rels.width(function.getInput());
        List<RexNode> stored = new ArrayList<>();
        List<Integer> places = new ArrayList<>();
        for (RexNode output : calculation.outputs()) {
            int column = Expressions.columnOf(output).orElse(-1);
            places.add(column >= width ? width - 1 - column : stored.size());
            if (column < width) {
                stored.add(output);
            }
        }
        if (padded) {
            stored.add(lowering.expressions.rex().makeLiteral(true));
        }
        Calculation before = new Calculation(calculation.condition(), stored);
        return before.expressions().flatMap(WindowJoins::columnsOf).anyMatch(column -> column >= width)
                ? Optional.empty()
                : windows.grid(function.windowing(), function.getInput())
                        .map(grid -> new Side(function.getInput(), grid, before, places));
    }

    private static Stream<Integer> columnsOf(RexNode expression) {
        return RelOptUtil.InputFinder.bits(expression).asList().stream();
    }
}
