package dev.millrace.flinksql.plan;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Regroups a long AND, OR or CASE for Flink's code generator, which copies all the code so far at each operand, and
 * nests each arm of a CASE in the one before. The result and the order of evaluation stay the same.
 */
final class WideCalls extends RexShuttle {
    private static final int GROUP = 32;

    private final RexBuilder rex;

    WideCalls(RexBuilder rex) {
        this.rex = rex;
    }

    @Override
    public RexNode visitCall(RexCall original) {
        RexCall call = (RexCall) super.visitCall(original);
        List<RexNode> operands = call.getOperands();
        if ((call.isA(SqlKind.AND) || call.isA(SqlKind.OR)) && operands.size() > GROUP) {
            return connected(call.getOperator(), operands);
        }
        return call.isA(SqlKind.CASE) && operands.size() > 4 * GROUP && RexUtil.isDeterministic(call)
                ? inGroups(call)
                : call;
    }

    private RexNode connected(SqlOperator connective, List<RexNode> operands) {
        if (operands.size() == 1) {
            return operands.get(0);
        }
        int half = operands.size() / 2;
        return rex.makeCall(
                connective,
                connected(connective, operands.subList(0, half)),
                connected(connective, operands.subList(half, operands.size())));
    }

    /** An outer CASE finds the first group in which a condition holds, and an inner one finds its arm. */
    private RexNode inGroups(RexCall choice) {
        List<RexNode> operands = choice.getOperands();
        int otherwise = operands.size() - 1;
        List<RexNode> outer = new ArrayList<>();
        for (int start = 0; start < otherwise; start += 2 * GROUP) {
            List<RexNode> arms = new ArrayList<>(operands.subList(start, Math.min(start + 2 * GROUP, otherwise)));
            List<RexNode> conditions = new ArrayList<>();
            for (int when = 0; when < arms.size(); when += 2) {
                conditions.add(arms.get(when));
            }
            outer.add(connected(SqlStdOperatorTable.OR, conditions));
            // Its last arm is all that is left, and becomes its ELSE.
            arms.remove(arms.size() - 2);
            outer.add(arms.size() == 1 ? arms.get(0) : choice.clone(choice.getType(), arms));
        }
        outer.add(operands.get(otherwise));
        return choice.clone(choice.getType(), outer);
    }
}
