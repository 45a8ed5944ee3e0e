package dev.millrace.flinksql.plan;

import dev.millrace.core.type.DataType;
import dev.millrace.expression.Expr;
import dev.millrace.operator.aggregate.AggregateCall;
import dev.millrace.operator.aggregate.AggregateCall.Kind;
import dev.millrace.operator.aggregate.Aggregation;
import dev.millrace.operator.flow.Flow;
import dev.millrace.operator.flow.Stage;
import dev.millrace.operator.window.WindowGrid;
import dev.millrace.rowdata.FlinkTypes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalWindowAggregateBase;
import org.apache.flink.table.runtime.groupwindow.NamedWindowProperty;
import org.apache.flink.table.runtime.groupwindow.WindowEnd;
import org.apache.flink.table.runtime.groupwindow.WindowStart;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.DoubleType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.jspecify.annotations.Nullable;
import scala.collection.JavaConverters;

/**
 * Puts one window aggregate on our operators, which have COUNT, SUM, MIN and MAX. Expressions before it apply FILTER, and
 * expressions after it make averages and give each result Flink's type.
 */
final class WindowAggregates {
    private static final LogicalType COUNT_TYPE = new BigIntType();

    /**
     * An aggregate in our terms.
     *
     * @param arguments over the input: the keys, then what the calls read
     * @param yielded the operator's columns: the keys, then the calls
     * @param bounds which of {@link Windows#bounds} follow them
     * @param finish the steps that make Flink's columns of those
     */
    record Translated(
            List<RexNode> arguments,
            List<Integer> keys,
            List<AggregateCall> calls,
            List<Expr> yielded,
            List<Integer> bounds,
            UnaryOperator<Flow> finish) {
        List<DataType> types() {
            return arguments.stream().map(Rels::type).map(FlinkTypes::heldAs).toList();
        }

        int width() {
            return yielded.size();
        }

        /** Where the operator's rows go, given the values of all three bounds. */
        Flow results(List<Expr> values, WindowGrid grid, Flow next) {
            return Flow.Project.of(
                    Stream.concat(yielded.stream(), bounds.stream().map(values::get))
                            .toList(),
                    width(),
                    grid,
                    finish.apply(next));
        }
    }

    private record OnWindows(Lowering lowering, RelNode input, Cut cut, Translated parts) implements Windows.Operation {
        @Override
        public Optional<WindowGrid> windowsOfResults() {
            return Optional.of(cut.windows());
        }

        @Override
        public void lower(Flow next) {
            Aggregation aggregation = new Aggregation(cut.grid(), parts.types(), parts.keys, parts.calls, false, false);
            Flow results =
                    parts.results(Windows.bounds(cut.windows()), cut.grid().ofResults(), next);
            Stage stage = lowering.stages.add(new Stage(lowering.stages.nextId(), aggregation, results));
            lowering.stages.describeOurs(aggregation.describe());
            Calculation read = new Calculation(null, parts.arguments);
            lowering.feed(
                    input, cut.atSource(), lowering.expressions.steps(Rels.types(input), false, read, stage.entry(0)));
        }
    }

    private final Lowering lowering;
    private final Expressions expressions;
    private final RexBuilder rex;
    private final StreamPhysicalWindowAggregateBase aggregate;
    private final RelNode input;

    /** Over the input: the keys, then the arguments. */
    private final List<RexNode> arguments = new ArrayList<>();

    private final List<AggregateCall> calls = new ArrayList<>();

    /** What the operator yields: the keys, then the calls. */
    private final List<LogicalType> yielded = new ArrayList<>();

    WindowAggregates(Lowering lowering, StreamPhysicalWindowAggregateBase aggregate) {
        this.lowering = lowering;
        this.aggregate = aggregate;
        expressions = lowering.expressions;
        rex = expressions.rex();
        input = aggregate.getInput();
    }

    /** Nothing if the window operator lacks one of its functions. */
    Optional<Windows.Operation> on(Cut cut) {
        return translate().map(parts -> new OnWindows(lowering, input, cut, parts));
    }

    /** Nothing if we lack one of its functions. */
    @SuppressWarnings("deprecation") // Flink's planner still names a window's columns by these classes.
    Optional<Translated> translate() {
        List<RexNode> outputs = new ArrayList<>();
        for (int key : aggregate.grouping()) {
            arguments.add(rex.makeInputRef(input, key));
            outputs.add(addYielded(Rels.types(input).get(key)));
        }
        List<Integer> keys = IntStream.range(0, outputs.size()).boxed().toList();
        for (org.apache.calcite.rel.core.AggregateCall call : JavaConverters.seqAsJavaList(aggregate.aggCalls())) {
            Optional<RexNode> result = result(call);
            if (result.isEmpty()) {
                return Optional.empty();
            }
            outputs.add(expressions.cast(
                    result.get(), FlinkTypeFactory.toLogicalType(call.getType()).copy(true)));
        }
        List<Expr> columns =
                Expressions.columns(yielded.stream().map(FlinkTypes::heldAs).toList());
        List<Integer> bounds = new ArrayList<>();
        for (NamedWindowProperty named : JavaConverters.seqAsJavaList(aggregate.namedWindowProperties())) {
            bounds.add(
                    named.getProperty() instanceof WindowStart ? 0 : named.getProperty() instanceof WindowEnd ? 1 : 2);
            outputs.add(addYielded(Rels.types(aggregate).get(outputs.size())));
        }
        List<LogicalType> types = List.copyOf(yielded);
        UnaryOperator<Flow> finish = next -> expressions.steps(types, false, new Calculation(null, outputs), next);
        return Optional.of(new Translated(List.copyOf(arguments), keys, List.copyOf(calls), columns, bounds, finish));
    }

    private Optional<RexNode> result(org.apache.calcite.rel.core.AggregateCall call) {
        if (call.getArgList().size() > 1 || call.isApproximate()) {
            return Optional.empty();
        }
        boolean countsRows = call.getArgList().isEmpty();
        RexNode value = countsRows
                ? rex.makeLiteral(true)
                : rex.makeInputRef(input, call.getArgList().get(0));
        RexNode argument =
                call.hasFilter() ? expressions.onlyIf(rex.makeInputRef(input, call.filterArg), value) : value;
        LogicalType type = Rels.type(value);
        boolean distinct = call.isDistinct();
        boolean ordered = Rels.isOrderedAsHeld(type);
        boolean numeric = type.is(LogicalTypeFamily.NUMERIC);
        return Optional.ofNullable(
                switch (call.getAggregation().getKind()) {
                    case COUNT ->
                        call(Kind.COUNT, countsRows && !call.hasFilter() ? null : argument, distinct, COUNT_TYPE);
                    case MIN -> ordered ? call(Kind.MIN, argument, false, type) : null;
                    case MAX -> ordered ? call(Kind.MAX, argument, false, type) : null;
                    case SUM -> numeric ? sum(argument, distinct) : null;
                    case SUM0 -> numeric ? orZero(sum(argument, distinct)) : null;
                    case AVG -> numeric ? average(argument, distinct) : null;
                    default -> null;
                });
    }

    private RexNode sum(RexNode argument, boolean distinct) {
        LogicalType type = Rels.type(argument);
        LogicalType wide = type instanceof DecimalType decimal
                ? new DecimalType(DecimalType.MAX_PRECISION, decimal.getScale())
                : type.is(LogicalTypeFamily.APPROXIMATE_NUMERIC) ? new DoubleType() : new BigIntType();
        return call(Kind.SUM, argument, distinct, wide);
    }

    /** With no value the sum is NULL, so nothing is divided by zero. */
    private RexNode average(RexNode argument, boolean distinct) {
        return rex.makeCall(
                SqlStdOperatorTable.DIVIDE, sum(argument, distinct), call(Kind.COUNT, argument, distinct, COUNT_TYPE));
    }

    private RexNode orZero(RexNode sum) {
        return rex.makeCall(
                SqlStdOperatorTable.CASE,
                rex.makeCall(SqlStdOperatorTable.IS_NULL, sum),
                expressions.cast(rex.makeExactLiteral(BigDecimal.ZERO), Rels.type(sum)),
                sum);
    }

    private RexNode call(Kind kind, @Nullable RexNode argument, boolean distinct, LogicalType type) {
        if (argument != null && !arguments.contains(argument)) {
            arguments.add(argument);
        }
        AggregateCall call = new AggregateCall(
                kind,
                argument == null ? List.of() : List.of(arguments.indexOf(argument)),
                distinct,
                FlinkTypes.heldAs(type));
        if (!calls.contains(call)) {
            calls.add(call);
            yielded.add(type.copy(true));
        }
        return expressions.column(aggregate.grouping().length + calls.indexOf(call), type.copy(true));
    }

    private RexNode addYielded(LogicalType type) {
        yielded.add(type);
        return expressions.column(yielded.size() - 1, type);
    }
}
