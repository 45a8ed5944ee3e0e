package dev.millrace.flinksql.plan;

import dev.millrace.core.batch.Changes;
import dev.millrace.core.type.DataType;
import dev.millrace.expression.Expr;
import dev.millrace.operator.flow.Flow;
import dev.millrace.operator.window.WindowGrid;
import dev.millrace.rowdata.task.GeneratedRows;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.codegen.CodeGeneratorContext;
import org.apache.flink.table.planner.codegen.ExprCodeGenerator;
import org.apache.flink.table.planner.codegen.FunctionCodeGenerator;
import org.apache.flink.table.planner.codegen.GeneratedExpression;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalCorrelate;
import org.apache.flink.table.types.logical.RowType;
import scala.Option;

/** Lowers LATERAL TABLE and UNNEST to stateless steps, which set aside a row that the function fails on. */
record Correlates(Lowering lowering) {
    private static final String INPUT = "in1";
    private static final String COLLECTOR = "collector";

    /** Returns whether the node is one that it can lower. */
    boolean lower(RelNode rel, Flow next) {
        if (!(rel instanceof StreamPhysicalCorrelate correlate)) {
            return false;
        }
        RexCall call = (RexCall) correlate.scan().getCall();
        RexNode condition =
                correlate.condition().isEmpty() ? null : correlate.condition().get();
        boolean outer = Internals.field(correlate, "joinType", JoinRelType.class) == JoinRelType.LEFT;
        // Under LEFT JOIN, the condition decides whether a row is padded, so it cannot come afterwards.
        if (!Expressions.isSelfContained(call)
                || (condition != null && (outer || !Expressions.isSelfContained(condition)))) {
            return false;
        }
        RelNode input = correlate.getInput();
        int width = Rels.width(input);
        boolean hasKinds = Rels.changes(input).hasKinds();
        Flow after = next;
        if (condition != null) {
            Expr test = lowering.expressions.condition(Rels.types(rel), overJoinedRow(condition, width));
            after = Flow.Filter.of(test, 0, WindowGrid.FINITE, after);
        }
        List<Expr> arguments = Expressions.columns(Rels.held(input));
        List<Expr> read = new ArrayList<>(arguments);
        if (hasKinds) {
            read.add(new Expr.Input(width, Changes.TYPE));
            after = withKindsLast(rel, width, after);
        }
        read.addAll(arguments);
        lowering.feed(
                input,
                Expressions.project(read, new Flow.Generate(function(call, input), Rels.held(input), outer, after)));
        return true;
    }

    private GeneratedRows function(RexCall call, RelNode input) {
        PlannerBase planner = lowering.expressions.planner();
        CodeGeneratorContext context = new CodeGeneratorContext(
                planner.getTableConfig(), planner.getFlinkContext().getClassLoader());
        RowType output = FlinkTypeFactory.toLogicalRowType(call.getType());
        // The term of such a call is the collector that the function yields to.
        GeneratedExpression invocation = new ExprCodeGenerator(context, false)
                .bindInput(Rels.rowType(input), INPUT, Option.empty())
                .generateExpression(call);
        String body = invocation.resultTerm() + ".setCollector(" + COLLECTOR + ");\n" + invocation.code();
        @SuppressWarnings("unchecked")
        Class<FlatMapFunction<RowData, RowData>> kind =
                (Class<FlatMapFunction<RowData, RowData>>) (Class<?>) FlatMapFunction.class;
        return new GeneratedRows(
                call.getOperator().getName(),
                FunctionCodeGenerator.generateFunction(
                        context,
                        "Correlate",
                        kind,
                        body,
                        output,
                        Rels.rowType(input),
                        INPUT,
                        Option.empty(),
                        Option.empty(),
                        COLLECTOR,
                        "context"),
                List.copyOf(Rels.types(input)),
                output);
    }

    /** In a condition, columns are the function's, and those of the input are fields of a variable. */
    private static RexNode overJoinedRow(RexNode condition, int inputWidth) {
        return condition.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef column) {
                return new RexInputRef(inputWidth + column.getIndex(), column.getType());
            }

            @Override
            public RexNode visitFieldAccess(RexFieldAccess access) {
                return access.getReferenceExpr() instanceof RexCorrelVariable
                        ? new RexInputRef(access.getField().getIndex(), access.getType())
                        : super.visitFieldAccess(access);
            }
        });
    }

    /** The function's columns come after the input's kinds. */
    private static Flow withKindsLast(RelNode rel, int inputWidth, Flow next) {
        List<DataType> types = new ArrayList<>(Rels.held(rel));
        types.add(inputWidth, Changes.TYPE);
        List<Expr> columns = new ArrayList<>(Expressions.columns(types));
        columns.add(columns.remove(inputWidth));
        return Expressions.project(columns, next);
    }
}
