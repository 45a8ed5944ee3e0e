package dev.millrace.planner.bind;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.DataType;
import dev.millrace.expression.Expr;
import dev.millrace.expression.typing.HiveTyping;
import dev.millrace.expression.typing.Literals;
import dev.millrace.sql.tree.Expression;
import dev.millrace.sql.tree.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Binds the expressions of one clause.
 *
 * @param scope only for telling of a name that is not found
 * @param subqueries where subqueries are joined, or null if the clause takes none
 * @param clause the clause's name, for errors
 */
record ExpressionBinder(
        Functions functions,
        Scope scope,
        Names names,
        @Nullable Subqueries subqueries,
        String clause) {
    /** Functions that are called with no parentheses, unless a column has the name. */
    private static final Set<String> BARE_FUNCTIONS =
            Set.of("current_date", "current_timestamp", "sysdate", "systimestamp");

    /** For a clause that takes no subquery. */
    static ExpressionBinder simple(Functions functions, Scope scope, Names names, String clause) {
        return new ExpressionBinder(functions, scope, names, null, clause);
    }

    Expr condition(Expression node) {
        return Scalars.at(node.span(), () -> HiveTyping.condition(bind(node)));
    }

    List<Expr> bindAll(List<Expression> nodes) {
        List<Expr> values = new ArrayList<>(nodes.size());
        for (Expression node : nodes) {
            values.add(bind(node));
        }
        return values;
    }

    Expr bind(Expression node) {
        Expr known = names.find(node);
        return known != null ? known : Scalars.at(node.span(), () -> compute(node));
    }

    private Expr compute(Expression node) {
        if (node instanceof Expression.Identifier identifier) {
            if (BARE_FUNCTIONS.contains(identifier.name())) {
                return HiveTyping.call(identifier.name(), List.of());
            }
            throw scope.unknownColumn(new Name(identifier.name(), node.span()));
        }
        if (node instanceof Expression.Member member) {
            if (member.base() instanceof Expression.Identifier base && names.find(base) == null) {
                throw scope.unknownTable(base.name(), base.span());
            }
            return HiveTyping.field(bind(member.base()), member.name().text());
        }
        if (node instanceof Expression.Call call) {
            return call(call);
        }
        if (node instanceof Expression.Analytic) {
            throw Analytics.misplaced(clause);
        }
        if (node instanceof Expression.Operation operation) {
            return new OperatorBinder(this).operation(operation);
        }
        if (node instanceof Expression.Sum sum) {
            return new OperatorBinder(this).sum(sum);
        }
        if (node instanceof Expression.Cast cast) {
            return HiveTyping.cast(bind(cast.operand()), cast.type());
        }
        if (node instanceof Expression.Interval) {
            throw new MillraceException("an INTERVAL can only be added to a time or subtracted from one");
        }
        if (!Subqueries.isSubquery(node)) {
            return literal(node);
        }
        if (subqueries == null) {
            throw new MillraceException("a subquery in " + clause + " is not supported yet");
        }
        return subqueries.value(node, this);
    }

    private static Expr literal(Expression node) {
        if (node instanceof Expression.NumberLiteral number) {
            return Literals.number(number.text());
        }
        if (node instanceof Expression.StringLiteral string) {
            return Literals.string(string.value());
        }
        if (node instanceof Expression.BooleanLiteral truth) {
            return Literals.bool(truth.value());
        }
        if (node instanceof Expression.TypedLiteral time) {
            return time.type().equals(DataType.DATE) ? Literals.date(time.text()) : Literals.timestamp(time.text());
        }
        return Literals.NULL;
    }

    private Expr call(Expression.Call call) {
        Name function = call.function();
        if (AggregateFunctions.isAggregate(functions, call)) {
            throw new MillraceException(
                    "the aggregate " + function.text() + " cannot be used in " + clause,
                    clause.equals("WHERE") ? "To filter groups, use HAVING." : "Compute it in a subquery in FROM.");
        }
        if (new TableCalls(functions).isTableFunction(function)) {
            throw TableCalls.misplaced(function);
        }
        functions.requireKnown(function);
        if (AnalyticFunctions.isOne(function, functions)) {
            throw new MillraceException(
                    function.text() + " needs OVER",
                    "Write it as in " + function.text() + "(...) OVER (PARTITION BY k ORDER BY v).");
        }
        AggregateFunctions.refuseDistinct(call);
        return functions.scalar(function, bindAll(call.arguments()));
    }
}
