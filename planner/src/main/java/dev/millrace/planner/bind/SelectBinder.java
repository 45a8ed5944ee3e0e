package dev.millrace.planner.bind;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;
import dev.millrace.expression.Expr;
import dev.millrace.planner.logical.Plan;
import dev.millrace.sql.tree.Expression;
import dev.millrace.sql.tree.Query;
import dev.millrace.sql.tree.QueryBody;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Binds one SELECT, clause by clause in the order of their meaning. */
final class SelectBinder {
    private final Environment environment;
    private final Names enclosing;
    private final Names enclosingInWhere;

    /** The names of the outer query, if this is a subquery, as WHERE sees them and as the other clauses do. */
    SelectBinder(Environment environment, Names enclosing, Names enclosingInWhere) {
        this.environment = environment;
        this.enclosing = enclosing;
        this.enclosingInWhere = enclosingInWhere;
    }

    /** Binds the ORDER BY of a body that has no select list of its own, such as a union. */
    Selection bindAll(NamedRows body, List<Query.SortItem> orderBy) {
        Scope scope = Scope.of(null, null, body);
        List<Expr> columns = body.rows().columns();
        ExpressionBinder expressions =
                ExpressionBinder.simple(environment.functions(), scope, scope.orElse(enclosing), "this ORDER BY");
        List<Expr> sortValues = orderBy.stream()
                .map(item -> SelectList.atPosition(item.expression(), columns)
                        .orElseGet(() -> expressions.bind(item.expression())))
                .toList();
        return new Selection(body.rows(), columns, body.names(), sortValues, Correlation.NONE, null);
    }

    Selection bind(QueryBody.Select select, List<Query.SortItem> orderBy) {
        Environment hinted = environment.under(select.hints());
        SelectBinder binder = new SelectBinder(hinted, enclosing, enclosingInWhere);
        Selection selection = new TableCalls(environment.functions())
                .soleCall(select.items())
                .map(call -> binder.bindTableCall(call, select, orderBy))
                .orElseGet(() -> binder.bindClauses(select, orderBy));
        // As in Hive, hints make no difference to a query on tables.
        if (!(selection.input().flow() instanceof Flow.Finite)) {
            hinted.hints().requireAllUsed();
        }
        return selection;
    }

    /** What a SELECT gives if no row meets its WHERE. That is the same in every window, so it is a table. */
    Selection bindOverNoRows(QueryBody.Select select, List<Query.SortItem> orderBy) {
        FromBinder.From from = from(select);
        Rows none = new Rows(
                new Plan.Values(from.rows().plan().types(), List.of()),
                new Flow.Finite(from.rows().flow().origin()));
        return bindAfterWhere(select, orderBy, from.scope(), new Subqueries(environment, none), Correlation.NONE);
    }

    /** The clauses up to HAVING give the function's arguments, and DISTINCT and ORDER BY see only what it yields. */
    private Selection bindTableCall(TableCalls.Sole call, QueryBody.Select select, List<Query.SortItem> orderBy) {
        Selection arguments = bindClauses(select.selecting(call.call().arguments()), List.of());
        Selection yielded = bindAll(new TableCalls(environment.functions()).select(call, arguments), orderBy);
        return select.distinct()
                ? distinct(
                        yielded,
                        orderBy.stream().map(Query.SortItem::expression).toList(),
                        select.span())
                : yielded;
    }

    private Selection bindClauses(QueryBody.Select select, List<Query.SortItem> orderBy) {
        FromBinder.From from = from(select);
        Scope scope = from.scope();
        Subqueries rows = new Subqueries(environment, from.rows());
        Correlation correlation = Correlation.NONE;
        if (select.where() != null) {
            Names names = scope.orElse(enclosingInWhere);
            correlation = Correlation.of(rows.filter(
                    select.where(), new ExpressionBinder(environment.functions(), scope, names, rows, "WHERE")));
        }
        return bindAfterWhere(select, orderBy, scope, rows, correlation);
    }

    private FromBinder.From from(QueryBody.Select select) {
        return new FromBinder(environment, enclosing, select.window()).bind(select.from(), select.span());
    }

    private Selection bindAfterWhere(
            QueryBody.Select select,
            List<Query.SortItem> orderBy,
            Scope scope,
            Subqueries rows,
            Correlation correlation) {
        SelectList list = new SelectList(select.items(), scope);
        Names columns = list.starredColumns().orElse(scope);
        List<Expression> sortExpressions =
                orderBy.stream().map(Query.SortItem::expression).toList();
        List<Expression.Call> calls = AggregateFunctions.callsIn(
                environment.functions(),
                Stream.of(list.expressions().stream(), Stream.ofNullable(select.having()), sortExpressions.stream())
                        .flatMap(Function.identity()));
        Grouping grouping = null;
        if (!calls.isEmpty() || !select.groupBy().isEmpty()) {
            List<Expression> keys = select.groupBy().stream()
                    .map(key -> list.groupKey(key, scope))
                    .toList();
            List<List<Expression>> sets = select.groupingSets().stream()
                    .map(set ->
                            set.stream().map(key -> list.groupKey(key, scope)).toList())
                    .toList();
            grouping = new Grouping(
                    environment.functions(), scope, columns, enclosing, rows, keys, sets, calls, correlation);
            correlation = grouping.correlation();
            rows = new Subqueries(environment, grouping.rows());
        }
        Names values = grouping == null ? columns : grouping;
        Names ungrouped =
                grouping == null ? enclosing : grouping.refusingOtherColumns().orElse(enclosing);

        Analytics analytics = new Analytics(
                environment,
                Stream.concat(list.expressions().stream(), sortExpressions.stream()),
                scope,
                values.orElse(ungrouped),
                rows);

        List<Expr> outputs = new ExpressionBinder(
                        environment.functions(), scope, analytics.orElse(values).orElse(ungrouped), rows, "SELECT")
                .bindAll(list.expressions());
        Names aliases = list.aliases(outputs);
        ExpressionBinder havingBinder = new ExpressionBinder(
                environment.functions(), scope, values.orElse(aliases).orElse(ungrouped), rows, "HAVING");
        ExpressionBinder sortBinder = new ExpressionBinder(
                environment.functions(),
                scope,
                aliases.orElse(analytics).orElse(values).orElse(ungrouped),
                rows,
                "ORDER BY");
        List<Expr> sortValues = sortExpressions.stream()
                .map(key -> SelectList.atPosition(key, outputs).orElseGet(() -> sortBinder.bind(key)))
                .toList();

        if (grouping != null && select.groupBy().isEmpty() && analytics.isEmpty()) {
            Expr having = select.having() == null ? null : havingBinder.condition(select.having());
            boolean hasSubquery = !(rows.rows().plan() instanceof Plan.Aggregate);
            Selection.Total total = new Selection.Total(having, grouping::overNoRows, hasSubquery);
            return new Selection(rows.rows(), outputs, list.names(), sortValues, correlation, total);
        }
        if (select.having() != null) {
            rows.filter(select.having(), havingBinder);
        }
        Selection selection =
                analytics.addTo(new Selection(rows.rows(), outputs, list.names(), sortValues, correlation, null));
        return select.distinct() ? distinct(selection, sortExpressions, select.span()) : selection;
    }

    private static Selection distinct(Selection all, List<Expression> sortExpressions, Span select) {
        Aggregation aggregation = new Aggregation(all.input(), select);
        List<Expr> outputs = IntStream.range(0, all.outputs().size())
                .mapToObj(column -> aggregation.key(
                        all.outputs().get(column), all.names().get(column).span()))
                .toList();
        List<Expr> sortValues = IntStream.range(0, sortExpressions.size())
                .mapToObj(index -> aggregation
                        .overKeys(all.sortValues().get(index))
                        .orElseThrow(() -> new MillraceException(
                                sortExpressions.get(index).span(),
                                "with SELECT DISTINCT, ORDER BY can use only what is selected",
                                null)))
                .toList();
        Correlation correlation = all.correlation().map(value -> aggregation.key(value, select));
        return new Selection(aggregation.rows(), outputs, all.names(), sortValues, correlation, null);
    }
}
