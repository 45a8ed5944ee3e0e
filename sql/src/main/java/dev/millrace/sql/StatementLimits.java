package dev.millrace.sql;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;
import dev.millrace.sql.tree.Expression;
import dev.millrace.sql.tree.Operator;

/** How large a statement of either dialect may be. {@code docs/limits.md} states the same figures. */
public final class StatementLimits {
    /** In characters. */
    public static final int MAX_LENGTH = 16_000_000;

    /** How deep expressions, subqueries and joins may nest. Lists, and chains of one kind of operator, are flat. */
    public static final int MAX_DEPTH = 200;

    /** Of a table, a stream or a query. */
    public static final int MAX_COLUMNS = 10_000;

    /** In Flink SQL, how many operators, arms of a CASE, joins and unions may be chained one on another. */
    public static final int MAX_FLINK_OPERATORS = 2_500;

    /** The operators and operands of one expression, less the constants of its IN lists. It is compiled to one class. */
    private static final int MAX_EXPRESSION_PARTS = 30_000;

    private static final int MAX_CASE_ARMS = 5_000;

    private StatementLimits() {}

    public static void requireColumns(int count, Span span) {
        if (count > MAX_COLUMNS) {
            throw new MillraceException(
                    span, "there are more than " + MAX_COLUMNS + " columns", "Keep some of them in a MAP or an ARRAY.");
        }
    }

    public static MillraceException tooDeep(Span span) {
        return new MillraceException(
                span,
                "the statement nests more than " + MAX_DEPTH + " levels deep",
                "Split it into steps, with derived streams or tables.");
    }

    static void requireArms(int count, Span span) {
        if (count > MAX_CASE_ARMS) {
            throw new MillraceException(
                    span,
                    "this choice has more than " + MAX_CASE_ARMS + " arms",
                    "Put its values in a table that the query joins.");
        }
    }

    static <T extends Expression> T requireSize(T expression) {
        if (parts(expression) > MAX_EXPRESSION_PARTS) {
            throw new MillraceException(
                    expression.span(),
                    "this expression has more than " + MAX_EXPRESSION_PARTS + " operators and operands",
                    "Put its values in an IN list, or in a table that the query joins.");
        }
        return expression;
    }

    private static int parts(Expression expression) {
        boolean isList = expression instanceof Expression.Operation operation && operation.operator() == Operator.IN;
        int parts = expression instanceof Expression.Sum sum ? sum.operators().size() : 1;
        for (Expression operand : expression.operands()) {
            parts += isList && isConstant(operand) ? 0 : parts(operand);
        }
        return parts;
    }

    private static boolean isConstant(Expression expression) {
        return expression instanceof Expression.Cast cast
                ? isConstant(cast.operand())
                : expression instanceof Expression.NumberLiteral
                        || expression instanceof Expression.StringLiteral
                        || expression instanceof Expression.TypedLiteral;
    }

    static void requireLength(int length, Span statement) {
        if (length > MAX_LENGTH) {
            throw new MillraceException(
                    statement,
                    "the statement has more than " + MAX_LENGTH + " characters",
                    "Split it, or put its rows in a file and LOAD that. Is a semicolon or a closing quote missing?");
        }
    }
}
