package dev.millrace.flinksql.plan;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.error.MillraceException;
import dev.millrace.sql.StatementLimits;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.NlsString;
import org.apache.calcite.util.Sarg;
import org.apache.flink.table.catalog.ContextResolvedFunction;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.planner.functions.bridging.BridgingSqlFunction;
import org.apache.flink.table.types.logical.VarCharType;

/**
 * Turns a long IN list of whole numbers or strings into a look-up in a set, before Flink's optimizer sees it. To Flink
 * the list is a run of ORs, which takes quadratic time to simplify and soon makes more code than a class can hold.
 */
final class LongLists extends RexShuttle {
    /** Up to this length a list stays as it is, so that it can be pushed into a source. */
    private static final int MAX_COMPARED_VALUES = 500;

    private final RelOptCluster cluster;

    private LongLists(RelOptCluster cluster) {
        this.cluster = cluster;
    }

    static RelNode lookedUp(RelNode plan) {
        LongLists lists = new LongLists(plan.getCluster());
        return plan.accept(new RelHomogeneousShuttle() {
            @Override
            public RelNode visit(RelNode rel) {
                return super.visit(rel).accept(lists);
            }
        });
    }

    @Override
    public RexNode visitSubQuery(RexSubQuery subquery) {
        RexSubQuery visited = (RexSubQuery) super.visitSubQuery(subquery);
        RelNode plan = lookedUp(visited.rel);
        return plan.deepEquals(visited.rel) ? visited : visited.clone(plan);
    }

    @Override
    public RexNode visitCall(RexCall call) {
        if (call.isA(SqlKind.SEARCH)) {
            return searched((RexCall) super.visitCall(call));
        }
        boolean isConnective = call.isA(SqlKind.OR) || call.isA(SqlKind.AND);
        RexNode visited = super.visitCall(call);
        return isConnective && call.getOperands().size() > MAX_COMPARED_VALUES ? shortened((RexCall) visited) : visited;
    }

    /** In a select list, Flink has already made the list a set of ranges. */
    private RexNode searched(RexCall search) {
        RexNode value = search.getOperands().get(0);
        RexLiteral literal = (RexLiteral) search.getOperands().get(1);
        Sarg<?> ranges = requireNonNull(literal.getValueAs(Sarg.class));
        boolean negated = ranges.isComplementedPoints();
        if (ranges.pointCount <= MAX_COMPARED_VALUES || !(negated || ranges.isPoints()) || !fitsASet(value, literal)) {
            requireShort(ranges.pointCount);
            return search;
        }
        List<Object> points = (negated ? ranges.rangeSet.complement() : ranges.rangeSet)
                .asRanges().stream().<Object>map(range -> range.lowerEndpoint()).toList();
        RexNode found = lookUp(value, points, negated);
        RexBuilder builder = cluster.getRexBuilder();
        return typedAs(
                search,
                switch (ranges.nullAs) {
                    case UNKNOWN -> found;
                    case TRUE -> builder.makeCall(SqlStdOperatorTable.IS_NOT_FALSE, found);
                    case FALSE -> builder.makeCall(SqlStdOperatorTable.IS_TRUE, found);
                });
    }

    /** IN is an OR of equalities, and NOT IN may be an AND of their opposites. */
    private RexNode shortened(RexCall connective) {
        boolean negated = connective.isA(SqlKind.AND);
        Map<RexNode, List<RexCall>> testsByValue = new LinkedHashMap<>();
        List<RexNode> kept = new ArrayList<>();
        for (RexNode operand : connective.getOperands()) {
            if (operand instanceof RexCall test
                    && test.isA(negated ? SqlKind.NOT_EQUALS : SqlKind.EQUALS)
                    && fitsASet(test.getOperands().get(0), test.getOperands().get(1))) {
                testsByValue
                        .computeIfAbsent(test.getOperands().get(0), value -> new ArrayList<>())
                        .add(test);
            } else {
                kept.add(operand);
            }
        }
        if (testsByValue.values().stream().allMatch(tests -> tests.size() <= MAX_COMPARED_VALUES)) {
            requireShort(connective.getOperands().size());
            return connective;
        }
        testsByValue.forEach((value, tests) -> {
            if (tests.size() <= MAX_COMPARED_VALUES) {
                kept.addAll(0, tests);
            } else {
                List<Object> constants = tests.stream()
                        .<Object>map(test ->
                                requireNonNull(((RexLiteral) test.getOperands().get(1)).getValue()))
                        .toList();
                kept.add(0, lookUp(value, constants, negated));
            }
        });
        requireShort(kept.size());
        return typedAs(
                connective,
                kept.size() == 1 ? kept.get(0) : cluster.getRexBuilder().makeCall(connective.getOperator(), kept));
    }

    private RexNode typedAs(RexNode original, RexNode replacement) {
        return replacement.getType().equals(original.getType())
                ? replacement
                : cluster.getRexBuilder().makeAbstractCast(original.getType(), replacement, false);
    }

    private static void requireShort(int values) {
        if (values > StatementLimits.MAX_FLINK_OPERATORS + 1) {
            throw new MillraceException(
                    "an IN list of more than " + StatementLimits.MAX_FLINK_OPERATORS
                            + " values must compare a whole number or a STRING with constants of its kind",
                    "Cast the value before IN, or put the list in a table that the query joins.");
        }
    }

    private static boolean fitsASet(RexNode value, RexNode candidate) {
        RelDataType type = value.getType();
        return candidate instanceof RexLiteral literal
                && !literal.isNull()
                && RexUtil.isDeterministic(value)
                && (type.getSqlTypeName() == SqlTypeName.VARCHAR
                        ? SqlTypeUtil.isCharacter(literal.getType())
                        : SqlTypeUtil.isIntType(type) && SqlTypeUtil.isIntType(literal.getType()));
    }

    private RexNode lookUp(RexNode value, List<Object> constants, boolean negated) {
        RexBuilder builder = cluster.getRexBuilder();
        boolean isNumber = SqlTypeUtil.isIntType(value.getType());
        RelDataTypeFactory types = cluster.getTypeFactory();
        RelDataType taken = isNumber
                ? types.createSqlType(SqlTypeName.BIGINT)
                : types.createSqlType(SqlTypeName.VARCHAR, VarCharType.MAX_LENGTH);
        ScalarFunction set = isNumber
                ? new InSet.OfNumbers(constants.stream()
                        .map(each -> ((BigDecimal) each).longValueExact())
                        .toList())
                : new InSet.OfStrings(constants.stream()
                        .map(each -> ((NlsString) each).getValue())
                        .toList());
        RexNode found = builder.makeCall(
                BridgingSqlFunction.of(cluster, ContextResolvedFunction.anonymous(set)),
                builder.ensureType(taken, value, true));
        return negated ? builder.makeCall(SqlStdOperatorTable.NOT, found) : found;
    }
}
