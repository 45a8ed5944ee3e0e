package dev.millrace.flinksql.plan;

import dev.millrace.core.batch.Changes;
import dev.millrace.core.type.DataType;
import dev.millrace.expression.BatchFunction;
import dev.millrace.expression.Expr;
import dev.millrace.operator.flow.Flow;
import dev.millrace.operator.window.WindowGrid;
import dev.millrace.rowdata.Conversion;
import dev.millrace.rowdata.FlinkTypes;
import dev.millrace.rowdata.task.GeneratedColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.flink.table.data.BoxedWrapperRowData;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.codegen.CalcCodeGenerator$;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.plan.utils.RexLiteralUtil;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeCasts;
import org.apache.flink.table.types.logical.utils.LogicalTypeUtils;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.JavaConverters;

/** Turns Flink's expressions into steps of flows. A column or a constant needs no code, and Flink generates the rest. */
record Expressions(PlannerBase planner, RexBuilder rex) {
    /** Functions that the job's clock answers. */
    private static final Set<String> CLOCK_READINGS =
            Set.of("PROCTIME_MATERIALIZE", "CURRENT_TIMESTAMP", "CURRENT_ROW_TIMESTAMP", "NOW");

    /** {@code added} gives the columns that {@code outputs} read beyond the input's; it is null if there is none. */
    record Split(@Nullable BatchFunction added, List<Expr> outputs) {}

    /** Whether it can be evaluated outside Flink's operators. */
    static boolean isSelfContained(RexNode expression) {
        return !(expression instanceof RexCall call)
                || (!call.getOperator().getName().equalsIgnoreCase("CURRENT_WATERMARK")
                        && call.getOperands().stream().allMatch(Expressions::isSelfContained));
    }

    /** The column that an expression only passes on, if that is all that it does. */
    static OptionalInt columnOf(RexNode expression) {
        if (expression instanceof RexInputRef column) {
            return OptionalInt.of(column.getIndex());
        }
        if (expression instanceof RexCall call && (call.isA(SqlKind.CAST) || call.isA(SqlKind.REINTERPRET))) {
            RexNode operand = call.getOperands().get(0);
            if (LogicalTypeCasts.supportsAvoidingCast(plain(Rels.type(operand)), plain(Rels.type(call)))
                    && Rels.type(operand).getTypeRoot() == Rels.type(call).getTypeRoot()) {
                return columnOf(operand);
            }
        }
        return OptionalInt.empty();
    }

    /** The steps of a calculation. Kinds, if the input has them, stay the last column. */
    Flow steps(List<LogicalType> input, boolean hasKinds, Calculation calculation, Flow next) {
        Split split = split(input, hasKinds, calculation.outputs());
        Flow flow = project(split.outputs(), next);
        if (split.added() != null) {
            flow = new Flow.Apply(split.added(), flow);
        }
        RexNode condition = calculation.condition();
        return condition == null ? flow : Flow.Filter.of(condition(input, condition), 0, WindowGrid.FINITE, flow);
    }

    static Flow project(List<Expr> outputs, Flow next) {
        return Flow.Project.of(outputs, 0, WindowGrid.FINITE, next);
    }

    static List<Expr> columns(List<DataType> types) {
        return IntStream.range(0, types.size())
                .<Expr>mapToObj(column -> new Expr.Input(column, types.get(column)))
                .toList();
    }

    Split split(List<LogicalType> input, boolean hasKinds, List<RexNode> expressions) {
        int width = input.size() + (hasKinds ? 1 : 0);
        List<RexNode> computed = new ArrayList<>();
        List<Expr> outputs = new ArrayList<>();
        for (RexNode expression : expressions) {
            LogicalType type = Rels.type(expression);
            DataType held = FlinkTypes.heldAs(type);
            OptionalInt column = columnOf(expression);
            if (column.isPresent()) {
                outputs.add(new Expr.Input(column.getAsInt(), held));
            } else if (expression instanceof RexLiteral literal && (literal.isNull() || isPlainConstant(type))) {
                outputs.add(new Expr.Literal(Conversion.of(type).toBox(valueOf(literal, type)), held));
            } else {
                if (!computed.contains(expression) || !RexUtil.isDeterministic(expression)) {
                    computed.add(expression);
                }
                outputs.add(new Expr.Input(width + computed.lastIndexOf(expression), held));
            }
        }
        if (hasKinds) {
            outputs.add(new Expr.Input(input.size(), Changes.TYPE));
        }
        return new Split(computed.isEmpty() ? null : generate(input, computed), outputs);
    }

    Expr condition(List<LogicalType> input, RexNode condition) {
        return new Expr.Foreign(generate(input, List.of(condition)));
    }

    static @Nullable Object valueOf(RexLiteral literal, LogicalType type) {
        return RexLiteralUtil.toFlinkInternalValue(literal.getValueAs(Comparable.class), type);
    }

    RexNode column(int index, LogicalType type) {
        return new RexInputRef(index, typeFactory().createFieldTypeFromLogicalType(type));
    }

    RexNode cast(RexNode value, LogicalType type) {
        return rex.makeAbstractCast(typeFactory().createFieldTypeFromLogicalType(type), value, false);
    }

    /** A value, or NULL unless a condition holds. */
    RexNode onlyIf(RexNode condition, RexNode value) {
        LogicalType type = Rels.type(value).copy(true);
        return rex.makeCall(
                SqlStdOperatorTable.CASE,
                condition,
                value,
                rex.makeNullLiteral(typeFactory().createFieldTypeFromLogicalType(type)));
    }

    /** An expression with each column replaced. */
    static RexNode replaceColumns(RexNode expression, Function<RexInputRef, RexNode> replacement) {
        return expression.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef column) {
                return replacement.apply(column);
            }
        });
    }

    BatchFunction generate(List<LogicalType> input, List<RexNode> expressions) {
        RexShuttle clockAsColumn = new RexShuttle() {
            @Override
            public RexNode visitCall(RexCall call) {
                boolean readsClock =
                        CLOCK_READINGS.contains(call.getOperator().getName().toUpperCase(Locale.ROOT))
                                && Rels.type(call).is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE);
                return readsClock ? column(input.size(), GeneratedColumns.CLOCK) : super.visitCall(call);
            }
        };
        List<RexNode> generated = clockAsColumn.apply(expressions);
        List<LogicalType> output = expressions.stream().map(Rels::type).toList();
        // Flink refuses to generate a mere copy of its input, which the clock alone would be. The last is never read.
        LogicalType[] read = Stream.concat(input.stream(), Stream.of(GeneratedColumns.CLOCK, GeneratedColumns.CLOCK))
                .toArray(LogicalType[]::new);
        return new GeneratedColumns(
                CalcCodeGenerator$.MODULE$.generateFunction(
                        RowType.of(read),
                        "Calc",
                        RowType.of(output.toArray(LogicalType[]::new)),
                        BoxedWrapperRowData.class,
                        JavaConverters.asScalaBuffer(generated).toSeq(),
                        Option.empty(),
                        planner.getTableConfig(),
                        planner.getFlinkContext().getClassLoader()),
                List.copyOf(input),
                !generated.equals(expressions),
                output);
    }

    private FlinkTypeFactory typeFactory() {
        return (FlinkTypeFactory) rex.getTypeFactory();
    }

    private static boolean isPlainConstant(LogicalType type) {
        return type.is(LogicalTypeFamily.NUMERIC)
                || type.is(LogicalTypeRoot.BOOLEAN)
                || type.is(LogicalTypeFamily.CHARACTER_STRING);
    }

    private static LogicalType plain(LogicalType type) {
        return LogicalTypeUtils.removeTimeAttributes(type).copy(true);
    }
}
