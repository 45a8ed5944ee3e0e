package dev.millrace.planner.bind;

import dev.millrace.core.type.DataType;
import dev.millrace.expression.Expr;
import dev.millrace.expression.typing.HiveTyping;
import dev.millrace.planner.logical.Columns;
import dev.millrace.sql.tree.Expression;
import dev.millrace.sql.tree.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Binds the operators of an expression. */
record OperatorBinder(ExpressionBinder expressions) {
    /** So many links of a long sum make one step, which keeps every walk over it shallow. */
    private static final int LINKS_PER_STEP = 32;

    /** Past this size, the copies of a CASE's value for all its arms give way to computing it once. */
    private static final int MAX_COPIED_NODES = 200;

    Expr operation(Expression.Operation operation) {
        Operator operator = operation.operator();
        List<Expression> operands = operation.operands();
        if (operator == Operator.ADD && operands.get(0) instanceof Expression.Interval interval) {
            return add(expressions.bind(operands.get(1)), operator, interval);
        } else if (operator == Operator.ADD || operator == Operator.SUBTRACT) {
            return add(expressions.bind(operands.get(0)), operator, operands.get(1));
        }
        List<Expr> arguments = expressions.bindAll(operands);
        if (operator == Operator.CASE_OF_VALUE) {
            return caseOf(arguments.get(0), arguments.subList(1, arguments.size()));
        }
        if (operator == Operator.DIVIDE && !writesDecimal(operation) && !readsDecimal(arguments)) {
            // A fraction such as 2.0 is a DECIMAL only to keep its digits. It does not ask for a rounded quotient.
            arguments.replaceAll(operand ->
                    operand.type() instanceof DataType.Decimal ? HiveTyping.cast(operand, DataType.DOUBLE) : operand);
        }
        return HiveTyping.call(function(operator), arguments);
    }

    /** From left to right, since neither the types nor the rounding of a sum allow another order. */
    Expr sum(Expression.Sum sum) {
        List<Expr> steps = new ArrayList<>();
        Expr total = expressions.bind(sum.operands().get(0));
        for (int link = 0; link < sum.operators().size(); link++) {
            if (link % LINKS_PER_STEP == 0) {
                steps.add(total);
                total = new Expr.Previous(total.type());
            }
            total = add(total, sum.operators().get(link), sum.operands().get(link + 1));
        }
        steps.add(total);
        return Expr.inSteps(steps);
    }

    private Expr add(Expr left, Operator operator, Expression right) {
        if (!(right instanceof Expression.Interval interval)) {
            return HiveTyping.call(function(operator), List.of(left, expressions.bind(right)));
        }
        Expr amount = expressions.bind(interval.amount());
        Expr signed = operator == Operator.ADD ? amount : HiveTyping.call("negate", List.of(amount));
        return HiveTyping.addInterval(left, signed, interval.unit());
    }

    private static Expr caseOf(Expr value, List<Expr> branches) {
        boolean once = value instanceof Expr.Call
                && (value.flatten().count() * (branches.size() / 2) > MAX_COPIED_NODES || !Columns.isRepeatable(value));
        Expr compared = once ? new Expr.Previous(value.type()) : value;
        List<Expr> arms = new ArrayList<>(branches);
        for (int when = 0; when + 1 < arms.size(); when += 2) {
            arms.set(when, HiveTyping.call("=", List.of(compared, arms.get(when))));
        }
        Expr choice = HiveTyping.call("case", arms);
        return once ? Expr.inSteps(List.of(value, choice)) : choice;
    }

    private static boolean writesDecimal(Expression node) {
        return (node instanceof Expression.Cast cast && cast.type() instanceof DataType.Decimal)
                || (node instanceof Expression.NumberLiteral number
                        && number.text().toUpperCase(Locale.ROOT).endsWith("BD"))
                || node.operands().stream().anyMatch(OperatorBinder::writesDecimal);
    }

    private static boolean readsDecimal(List<Expr> operands) {
        // Any column that is not simple may have a DECIMAL inside.
        return operands.stream()
                .flatMap(Expr::flatten)
                .anyMatch(leaf -> leaf instanceof Expr.Input && !(leaf.type() instanceof DataType.Simple));
    }

    private static String function(Operator operator) {
        return switch (operator) {
            case OR -> "or";
            case AND -> "and";
            case NOT -> "not";
            case EQUAL -> "=";
            case NULL_SAFE_EQUAL -> "<=>";
            case NOT_EQUAL -> "<>";
            case LESS -> "<";
            case LESS_OR_EQUAL -> "<=";
            case GREATER -> ">";
            case GREATER_OR_EQUAL -> ">=";
            case IS_NULL -> "is_null";
            case BETWEEN -> "between";
            case IN -> "in";
            case LIKE -> "like";
            case RLIKE -> "rlike";
            case ADD -> "+";
            case SUBTRACT -> "-";
            case MULTIPLY -> "*";
            case DIVIDE -> "/";
            case INTEGER_DIVIDE -> "div";
            case REMAINDER -> "%";
            case NEGATE -> "negate";
            case CONCATENATE -> "||";
            case BIT_AND -> "&";
            case BIT_OR -> "|";
            case BIT_XOR -> "^";
            case BIT_NOT -> "~";
            case SUBSCRIPT -> "subscript";
            case CASE, CASE_OF_VALUE -> "case";
        };
    }
}
