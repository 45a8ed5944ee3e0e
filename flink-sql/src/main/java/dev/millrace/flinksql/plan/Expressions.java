package dev.millrace.flinksql.plan;

import dev.millrace.core.batch.Changes;
import dev.millrace.core.type.DataType;
import dev.millrace.expression.BatchFunction;
import dev.millrace.expression.Expr;
import dev.millrace.operator.flow.Flow;
import dev.millrace.operator.window.WindowGrid;
import dev.millrace.rowdata.FlinkTypes;
import dev.millrace.rowdata.task.FieldColumns;
import dev.millrace.rowdata.task.GeneratedColumns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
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
import org.apache.flink.table.planner.utils.TableConfigUtils;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeCasts;
import org.apache.flink.table.types.logical.utils.LogicalTypeUtils;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.JavaConverters;

/** Turns Flink's expressions into steps of flows. What has no {@link Translation} runs as Flink's generated code. */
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
        return withoutIdleCasts(expression) instanceof RexInputRef column
                ? OptionalInt.of(column.getIndex())
                : OptionalInt.empty();
    }

    /** Takes off the outermost casts that change no value. */
    static RexNode withoutIdleCasts(RexNode expression) {
        if (expression instanceof RexCall call && (call.isA(SqlKind.CAST) || call.isA(SqlKind.REINTERPRET))) {
            RexNode operand = call.getOperands().get(0);
            if (LogicalTypeCasts.supportsAvoidingCast(plain(Rels.type(operand)), plain(Rels.type(call)))
                    && Rels.type(operand).getTypeRoot() == Rels.type(call).getTypeRoot()) {
                return withoutIdleCasts(operand);
            }
        }
        return expression;
    }

    /** The steps of a calculation. Kinds, if the input has them, stay the last column. */
    Flow steps(List<LogicalType> input, boolean hasKinds, Calculation calculation, Flow next) {
        RexNode condition = calculation.condition();
        int width = input.size() + (hasKinds ? 1 : 0);
        NestedFields tested = new NestedFields(width);
        Optional<Expr> translated = Optional.ofNullable(condition).flatMap(found -> translate(found, tested));
        List<FieldColumns.Field> fields = translated.isPresent() ? tested.fields() : List.of();
        Split split = split(input, hasKinds, width + fields.size(), calculation.outputs());
        Flow flow = project(split.outputs(), next);
        if (split.added() != null) {
            flow = new Flow.Apply(split.added(), flow);
        }
        if (condition != null) {
            flow = Flow.Filter.of(translated.orElseGet(() -> condition(input, condition)), 0, WindowGrid.FINITE, flow);
        }
        return fields.isEmpty() ? flow : new Flow.Apply(new FieldColumns(null, fields), flow);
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
        return split(input, hasKinds, input.size() + (hasKinds ? 1 : 0), expressions);
    }

    /** Generated columns come after the {@code width} that there are, and then the fields that other outputs read. */
    private Split split(List<LogicalType> input, boolean hasKinds, int width, List<RexNode> expressions) {
        List<RexNode> generated = new ArrayList<>();
        Map<Integer, Integer> generatedColumns = new HashMap<>();
        for (int output = 0; output < expressions.size(); output++) {
            RexNode expression = expressions.get(output);
            if (translate(expression, new NestedFields(width)).isEmpty()) {
                if (!generated.contains(expression) || !RexUtil.isDeterministic(expression)) {
                    generated.add(expression);
                }
                generatedColumns.put(output, width + generated.lastIndexOf(expression));
            }
        }
        NestedFields read = new NestedFields(width + generated.size());
        List<Expr> outputs = new ArrayList<>();
        for (RexNode expression : expressions) {
            Integer column = generatedColumns.get(outputs.size());
            outputs.add(
                    column == null
                            ? translate(expression, read).orElseThrow()
                            : new Expr.Input(column, FlinkTypes.heldAs(Rels.type(expression))));
        }
        if (hasKinds) {
            outputs.add(new Expr.Input(input.size(), Changes.TYPE));
        }
        BatchFunction added = generated.isEmpty() ? null : generate(input, generated);
        return new Split(read.fields().isEmpty() ? added : new FieldColumns(added, read.fields()), outputs);
    }

    /** Reads no column but the input's. */
    Expr condition(List<LogicalType> input, RexNode condition) {
        return translate(condition).orElseGet(() -> new Expr.Foreign(generate(input, List.of(condition))));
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
        NestedFields nested = new NestedFields(input.size());
        List<RexNode> flat = nested.apply(expressions);
        List<FieldColumns.Field> fields = nested.fields();
        RexShuttle clockAsColumn = new RexShuttle() {
            @Override
            public RexNode visitCall(RexCall call) {
                boolean readsClock =
                        CLOCK_READINGS.contains(call.getOperator().getName().toUpperCase(Locale.ROOT))
                                && Rels.type(call).is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE);
                return readsClock
                        ? column(input.size() + fields.size(), GeneratedColumns.CLOCK)
                        : super.visitCall(call);
            }
        };
        List<RexNode> generated = clockAsColumn.apply(flat);
        List<LogicalType> output = expressions.stream().map(Rels::type).toList();
        // Flink refuses to generate a mere copy of its input, which the clock alone would be. The last is never read.
        LogicalType[] read = Stream.of(
                        input.stream(),
                        fields.stream().map(FieldColumns.Field::type),
                        Stream.of(GeneratedColumns.CLOCK, GeneratedColumns.CLOCK))
                .flatMap(types -> types)
                .toArray(LogicalType[]::new);
        return new GeneratedColumns(
                CalcCodeGenerator$.MODULE$.generateFunction(
                        RowType.of(read),
                        "Calc",
                        RowType.of(output.toArray(LogicalType[]::new)),
                        BoxedWrapperRowData.class,
                        JavaConverters.asScalaBuffer(new WideCalls(rex).apply(generated))
                                .toSeq(),
                        Option.empty(),
                        planner.getTableConfig(),
                        planner.getFlinkContext().getClassLoader()),
                List.copyOf(input),
                fields,
                !generated.equals(flat),
                output);
    }

    private Optional<Expr> translate(RexNode expression, NestedFields fields) {
        return translate(expression.accept(fields));
    }

    private Optional<Expr> translate(RexNode expression) {
        return Translation.of(expression, rex, TableConfigUtils.getLocalTimeZone(planner.getTableConfig()));
    }

    private FlinkTypeFactory typeFactory() {
        return (FlinkTypeFactory) rex.getTypeFactory();
    }

    private static LogicalType plain(LogicalType type) {
        return LogicalTypeUtils.removeTimeAttributes(type).copy(true);
    }
}
