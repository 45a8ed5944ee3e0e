package dev.millrace.flinksql.plan;

import dev.millrace.core.type.DataType;
import dev.millrace.expression.Expr;
import dev.millrace.operator.flow.Flow;
import dev.millrace.rowdata.FlinkTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.table.planner.plan.logical.WindowingStrategy;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalWindowTableFunction;
import org.apache.flink.table.types.logical.LogicalType;

/**
 * The input of a join or a top-N in windows: the results of another of our operators, or the rows of a window function.
 * One of the latter is stored once, without its window's columns, however many windows hold it, and the columns are added
 * to the results. So nothing before the operator may compute with them.
 *
 * @param stored a calculation over {@code input}
 * @param places for each column, its position among those that are stored, or else -1 for {@code window_start}, -2 for
 *     {@code window_end} and -3 for {@code window_time}
 */
record WindowedRows(RelNode input, Cut cut, Calculation stored, List<Integer> places) {
    /** Nothing if our operators cannot take them. */
    static Optional<WindowedRows> of(RelNode rel, WindowingStrategy windowing, Windows windows) {
        RelNode top = Rels.belowExchange(rel);
        Calculation whole = new Calculation(
                null, List.copyOf(top.getCluster().getRexBuilder().identityProjects(top.getRowType())));
        Optional<Calculation> own = Lowering.calculation(top);
        if (!((own.isPresent() ? top.getInput(0) : top) instanceof StreamPhysicalWindowTableFunction function)) {
            List<Integer> places = IntStream.range(0, Rels.width(top)).boxed().toList();
            return windows.cut(windowing, top).map(cut -> new WindowedRows(top, cut, whole, places));
        }
        Calculation calculation = own.orElse(whole);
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
        Calculation before = new Calculation(calculation.condition(), stored);
        return before.expressions().flatMap(WindowedRows::columnsOf).anyMatch(column -> column >= width)
                ? Optional.empty()
                : windows.cut(function.windowing(), function.getInput())
                        .map(cut -> new WindowedRows(function.getInput(), cut, before, places));
    }

    static Stream<Integer> columnsOf(RexNode expression) {
        return RelOptUtil.InputFinder.bits(expression).asList().stream();
    }

    /** With a last stored column of TRUE, to tell the rows from padding. */
    WindowedRows marked() {
        List<RexNode> outputs = new ArrayList<>(stored.outputs());
        outputs.add(input.getCluster().getRexBuilder().makeLiteral(true));
        return new WindowedRows(input, cut, new Calculation(stored.condition(), outputs), places);
    }

    int width() {
        return stored.outputs().size();
    }

    List<LogicalType> types() {
        return stored.outputs().stream().map(Rels::type).toList();
    }

    List<DataType> held() {
        return types().stream().map(FlinkTypes::heldAs).toList();
    }

    /** The value of a place that is not stored. */
    Expr bound(int place) {
        return Windows.bounds(cut.windows()).get(-1 - place);
    }

    void feed(Lowering lowering, Flow entry) {
        lowering.feed(input, cut.atSource(), lowering.expressions.steps(Rels.types(input), false, stored, entry));
    }
}
