package dev.millrace.planner.bind;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;
import dev.millrace.core.type.DataType;
import dev.millrace.expression.Expr;
import dev.millrace.expression.typing.Literals;
import dev.millrace.operator.aggregate.AggregateCall.Kind;
import dev.millrace.operator.join.JoinKind;
import dev.millrace.planner.logical.Columns;
import dev.millrace.planner.logical.Conditions;
import dev.millrace.planner.logical.Plan;
import dev.millrace.sql.tree.Expression;
import dev.millrace.sql.tree.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a clause reads, which grow as its subqueries are joined to them. A join only ever adds columns at the
 * end or removes rows, so what has been bound so far stays right.
 */
final class Subqueries {
    private static final Expr TRUE = Conditions.TRUE;

    private final Environment environment;
    private Rows rows;

    Subqueries(Environment environment, Rows rows) {
        this.environment = environment;
        this.rows = rows;
    }

    Rows rows() {
        return rows;
    }

    /** Applies WHERE or HAVING, and returns the conjuncts that it cannot apply because they read an outer query. */
    List<Expr> filter(Expression condition, ExpressionBinder expressions) {
        Map<Boolean, List<Expression>> conjuncts =
                conjuncts(condition).collect(Collectors.partitioningBy(Subqueries::hasSubquery));
        List<Expr> correlated = new ArrayList<>();
        // Rows that the plain conjuncts remove never meet a subquery, which might have failed on them.
        filter(
                requireNonNull(conjuncts.get(false)).stream()
                        .map(expressions::condition)
                        .toList(),
                correlated);
        for (Expression conjunct : requireNonNull(conjuncts.get(true))) {
            boolean negated = isOperation(conjunct, Operator.NOT);
            Expression test = negated ? conjunct.operands().get(0) : conjunct;
            if (test instanceof Expression.Exists || test instanceof Expression.InQuery) {
                require(test, negated, expressions);
            } else {
                filter(List.of(expressions.condition(conjunct)), correlated);
            }
        }
        return correlated;
    }

    private void filter(List<Expr> conjuncts, List<Expr> correlated) {
        conjuncts.stream().filter(Correlation::readsOuter).forEach(correlated::add);
        Expr local = Conditions.allOf(conjuncts.stream()
                .filter(conjunct -> !Correlation.readsOuter(conjunct))
                .toList());
        if (local != null) {
            rows = rows.filter(local);
        }
    }

    private static Stream<Expression> conjuncts(Expression condition) {
        return isOperation(condition, Operator.AND)
                ? condition.operands().stream().flatMap(Subqueries::conjuncts)
                : Stream.of(condition);
    }

    private static boolean isOperation(Expression node, Operator operator) {
        return node instanceof Expression.Operation operation && operation.operator() == operator;
    }

    static boolean isSubquery(Expression node) {
        return node instanceof Expression.Exists
                || node instanceof Expression.InQuery
                || node instanceof Expression.ScalarQuery;
    }

    private static boolean hasSubquery(Expression node) {
        return isSubquery(node) || node.operands().stream().anyMatch(Subqueries::hasSubquery);
    }

    /** Keeps the rows for which an EXISTS or IN is true, or, if negated, false. */
    private void require(Expression test, boolean negated, ExpressionBinder expressions) {
        Expr operand = operand(test, expressions);
        Selection subquery = SubqueryBinder.bind(environment, test, expressions.names());
        Span span = test.span();
        if (subquery.total() != null || subquery.correlation().partners() != null) {
            Expr value = value(test, operand, subquery, expressions.names());
            rows = rows.filter(negated ? Scalars.call("not", List.of(value), span) : value);
            return;
        }
        joinMatches(negated ? JoinKind.ANTI : JoinKind.SEMI, operand, subquery, span);
        if (negated && operand != null) {
            joinUnknowns(JoinKind.ANTI, operand, subquery, span);
        }
    }

    /** The value of an EXISTS, an IN or a scalar subquery, for each row. */
    Expr value(Expression node, ExpressionBinder expressions) {
        Expr operand = operand(node, expressions);
        return value(node, operand, SubqueryBinder.bind(environment, node, expressions.names()), expressions.names());
    }

    private Expr value(Expression node, @Nullable Expr operand, Selection subquery, Names outer) {
        Expr joined = joinedValue(node, operand, subquery);
        Selection partners = subquery.correlation().partners();
        if (partners == null) {
            return joined;
        }
        // The plan has totals only for the outer rows that have partners. The others all share those of no rows.
        Expr hasPartner = new Expr.Input(joinMatches(JoinKind.MARK, null, partners, node.span()), DataType.BOOLEAN);
        Expr otherwise = joinedValue(node, operand, SubqueryBinder.bindOverNoRows(environment, node, outer));
        return Scalars.call("if", List.of(hasPartner, joined, otherwise), node.span());
    }

    private Expr joinedValue(Expression node, @Nullable Expr operand, Selection subquery) {
        Span span = node.span();
        if (subquery.total() != null) {
            return total(node, operand, subquery, subquery.total());
        }
        if (node instanceof Expression.ScalarQuery) {
            return scalar(subquery, span);
        }
        Expr matches = new Expr.Input(joinMatches(JoinKind.MARK, operand, subquery, span), DataType.BOOLEAN);
        if (operand == null) {
            return matches;
        }
        Expr mightMatch = new Expr.Input(joinUnknowns(JoinKind.MARK, operand, subquery, span), DataType.BOOLEAN);
        Expr unknown = Scalars.call("and", List.of(mightMatch, Literals.NULL), span);
        return Scalars.call("or", List.of(matches, unknown), span);
    }

    /** The left side of an IN, or null for any other subquery. */
    private @Nullable Expr operand(Expression node, ExpressionBinder expressions) {
        if (!(node instanceof Expression.InQuery in)) {
            return null;
        }
        Expr operand = expressions.bind(in.operand());
        if (Correlation.readsOuter(operand)) {
            throw Correlation.unsupported(
                    "a reference to the outer query on the left of IN (SELECT ...)",
                    in.operand().span());
        }
        if (Columns.isRepeatable(operand)) {
            return operand;
        }
        // Computed once for each row, not once for each pair.
        List<Expr> columns = new ArrayList<>(rows.columns());
        Expr column = Columns.include(columns, operand);
        rows = rows.project(columns);
        return column;
    }

    /** Joins the rows of the subquery that equal the operand, if there is one. */
    private int joinMatches(JoinKind kind, @Nullable Expr operand, Selection subquery, Span span) {
        List<Expr> columns = new ArrayList<>();
        Correlation correlation = subquery.correlation().map(value -> Columns.include(columns, value));
        List<Expr> conditions = new ArrayList<>();
        if (operand != null) {
            Expr candidate = Columns.include(columns, subquery.outputs().get(0));
            conditions.add(Scalars.call("=", List.of(operand, Columns.shift(candidate, rows.width())), span));
        }
        Rows right = subquery.input().project(columns);
        // With nothing to compare, one row says as much as all of them.
        if (columns.isEmpty()) {
            right = new Rows(new Plan.Sort(right.plan(), List.of(), 0, 1), right.flow());
        }
        return join(kind, right, correlation, conditions, span);
    }

    /** Joins the rows of the subquery whose comparison with the operand is NULL, cut down to two at most for each key. */
    private int joinUnknowns(JoinKind kind, Expr operand, Selection subquery, Span span) {
        Aggregation distinct = new Aggregation(subquery.input(), span);
        Correlation correlation = subquery.correlation().map(value -> distinct.key(value, span));
        // Values that cannot be converted for the comparison count as NULL.
        List<Expr> compared = ((Expr.Call)
                        Scalars.call("=", List.of(operand, subquery.outputs().get(0)), span))
                .arguments();
        Expr candidateIsNull = Columns.shift(
                distinct.key(Scalars.call("is_null", List.of(compared.get(1)), span), span), rows.width());
        Expr either = Scalars.call(
                "or", List.of(Scalars.call("is_null", List.of(compared.get(0)), span), candidateIsNull), span);
        return join(kind, distinct.rows(), correlation, List.of(either), span);
    }

    private Expr scalar(Selection subquery, Span span) {
        Expr value = subquery.outputs().get(0);
        if (SingleRow.isCertain(subquery.input().plan(), subquery.correlation())) {
            List<Expr> columns = new ArrayList<>(List.of(value));
            Correlation correlation = subquery.correlation().map(inner -> Columns.include(columns, inner));
            return new Expr.Input(
                    join(JoinKind.LEFT, subquery.input().project(columns), correlation, List.of(), span), value.type());
        }
        Flow joined =
                rows.batched().flow().joinedWith(subquery.input().batched().flow());
        if (!(joined instanceof Flow.Finite || subquery.input().flow() instanceof Flow.Finite)) {
            throw new MillraceException(
                    span,
                    "this subquery stands for one value, but may give several rows in a window",
                    "Use an aggregate such as max, or ORDER BY with LIMIT 1.");
        }
        subquery.correlation().requireEqualities("a subquery that stands for one value", span);
        Scalars.requireOrdered(value.type(), "use a subquery of several possible rows for", span);
        Aggregation aggregation = new Aggregation(subquery.input(), span);
        Correlation correlation = subquery.correlation().map(inner -> aggregation.key(inner, span));
        Expr count = aggregation.call(Kind.COUNT, List.of(), false, DataType.BIGINT);
        Expr only = aggregation.call(Kind.MIN, List.of(value), false, value.type());
        Rows counted = aggregation.rows();
        if (!(joined instanceof Flow.Finite)) {
            // Every key of the table is checked as its snapshot is taken, so that no row of the stream can stop the
            // job.
            Rows checked = new Rows(new Plan.Filter(counted.plan(), atMostOne(count)), counted.flow());
            return Columns.shift(only, join(JoinKind.LEFT, checked, correlation, List.of(), span));
        }
        int offset = join(JoinKind.LEFT, counted, correlation, List.of(), span);
        Expr isSingle = atMostOne(Columns.shift(count, offset));
        return Scalars.call("if", List.of(isSingle, Columns.shift(only, offset), Literals.NULL), span);
    }

    private static Expr atMostOne(Expr count) {
        return new Expr.Call("$at_most_one_row", List.of(count), DataType.BOOLEAN);
    }

    /**
     * An aggregate with no GROUP BY has one row in SQL, but none in the plan for an empty window or an outer row with no
     * partner. So its results are joined, and its select list and HAVING are computed afterwards.
     */
    private Expr total(Expression node, @Nullable Expr operand, Selection subquery, Selection.Total total) {
        Span span = node.span();
        int offset = join(JoinKind.LEFT, subquery.input(), subquery.correlation(), List.of(), span);
        UnaryOperator<Expr> afterJoin = leaf -> (leaf instanceof Expr.Input input
                        ? total.overNoRows().apply(input.index())
                        : Optional.<Expr>empty())
                .map(value -> Scalars.call("coalesce", List.of(Columns.shift(leaf, offset), value), span))
                .orElseGet(() -> Columns.shift(leaf, offset));
        Expr hasRow = total.having() == null
                ? TRUE
                : Scalars.call("<=>", List.of(total.having().replaceLeaves(afterJoin), TRUE), span);
        if (node instanceof Expression.Exists) {
            return hasRow;
        }
        Expr value = subquery.outputs().get(0).replaceLeaves(afterJoin);
        if (operand != null) {
            return Scalars.call("and", List.of(hasRow, Scalars.call("=", List.of(operand, value), span)), span);
        }
        return total.having() == null ? value : Scalars.call("if", List.of(hasRow, value, Literals.NULL), span);
    }

    /** Returns the index of the first column that the join adds. */
    private int join(JoinKind kind, Rows right, Correlation correlation, List<Expr> otherConditions, Span span) {
        int offset = rows.width();
        rows = rows.join(
                kind,
                right,
                Stream.concat(correlation.joinConditions(offset).stream(), otherConditions.stream())
                        .toList());
        PlanSize.requireModest(rows.plan(), span);
        return offset;
    }
}
