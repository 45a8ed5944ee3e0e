package dev.millrace.planner.bind;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;
import dev.millrace.expression.Expr;
import dev.millrace.sql.tree.Expression;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Binds GROUP BY and the aggregate calls of a SELECT, and is then the names that its later clauses see. */
final class Grouping implements Names {
    private final Names columns;
    private final ExpressionBinder matcher;
    private final Aggregation aggregation;
    private final @Nullable GroupingSets sets;
    private final Correlation correlation;
    private final IdentityHashMap<Expression, Expr> results = new IdentityHashMap<>();

    Grouping(
            Functions functions,
            Scope scope,
            Names columns,
            Names enclosing,
            Subqueries input,
            List<Expression> keys,
            List<List<Expression>> groupingSets,
            List<Expression.Call> calls,
            Correlation inputCorrelation) {
        this.columns = columns;
        this.matcher = ExpressionBinder.simple(functions, scope, columns, "GROUP BY");
        // All that the aggregate reads is bound first, since a subquery in it adds columns to the input.
        Names names = columns.orElse(enclosing);
        List<Expr> keyValues = new ExpressionBinder(functions, scope, names, input, "GROUP BY").bindAll(keys);
        List<List<Expr>> setValues = groupingSets.stream().map(matcher::bindAll).toList();
        ExpressionBinder argumentBinder = new ExpressionBinder(functions, scope, names, input, "another aggregate");
        List<List<Expr>> arguments = calls.stream()
                .map(call -> argumentBinder.bindAll(call.arguments()))
                .toList();

        Span span = calls.isEmpty() ? keys.get(0).span() : calls.get(0).span();
        sets = setValues.isEmpty() ? null : new GroupingSets(input.rows(), keyValues, setValues, span);
        aggregation = new Aggregation(sets == null ? input.rows() : sets.rows(), span);
        for (int index = 0; index < keys.size(); index++) {
            results.put(
                    keys.get(index),
                    aggregation.key(
                            overSets(keyValues.get(index)), keys.get(index).span()));
        }
        if (sets != null) {
            sets.groupKeys().forEach(key -> aggregation.key(key, span));
        }
        inputCorrelation.requireEqualities("a subquery with an aggregate", span);
        boolean hasTotals = sets != null && !sets.totals().isEmpty() && !inputCorrelation.isEmpty();
        correlation = (hasTotals ? inputCorrelation.withTotalsOver(input.rows()) : inputCorrelation)
                .map(value -> aggregation.key(value, span));
        AggregateFunctions aggregates = new AggregateFunctions(functions, aggregation);
        for (int index = 0; index < calls.size(); index++) {
            results.put(calls.get(index), aggregates.bind(calls.get(index), arguments.get(index)));
        }
    }

    Rows rows() {
        // A subquery's ties to its outer query are further keys, whose values only its rows can give.
        return sets != null && correlation.isEmpty() ? aggregation.rows(sets.totals()) : aggregation.rows();
    }

    Correlation correlation() {
        return correlation;
    }

    Optional<Expr> overNoRows(int column) {
        return aggregation.overNoRows(column);
    }

    /** The value of an aggregate call, or of an expression that is the same for all the rows of a group. */
    @Override
    public @Nullable Expr find(Expression node) {
        Expr result = results.get(node);
        if (result != null) {
            return result;
        }
        Expr bits = sets == null ? null : sets.find(node, matcher);
        try {
            return aggregation
                    .overKeys(bits != null ? bits : overSets(matcher.bind(node)))
                    .orElse(null);
        } catch (MillraceException notOverColumns) {
            // It holds an aggregate, an alias or a subquery. A real mistake shows again when its parts are bound.
            return null;
        }
    }

    private Expr overSets(Expr value) {
        return sets == null ? value : sets.overSets(value);
    }

    /** Names that know the columns which {@link #find} does not, and refuse them. */
    Names refusingOtherColumns() {
        return node -> {
            if (columns.find(node) == null) {
                return null;
            }
            String name = node instanceof Expression.Identifier column
                    ? column.name()
                    : node.span().text();
            throw new MillraceException(
                    node.span(),
                    "column " + name + " is neither in GROUP BY nor inside an aggregate",
                    "Add it to GROUP BY, or use an aggregate such as max(" + name + ").");
        };
    }
}
