package dev.millrace.planner.bind;

import dev.millrace.core.error.MillraceException;
import dev.millrace.sql.tree.Expression;
import dev.millrace.sql.tree.Query;
import dev.millrace.sql.tree.QueryBody;
import java.util.List;

/** Binds the query of an EXISTS, an IN or a scalar subquery, up to the point where it can be joined to the outer one. */
final class SubqueryBinder {
    private SubqueryBinder() {}

    static Selection bind(Environment environment, Expression node, Names outer) {
        Query query = queryOf(node);
        if (node instanceof Expression.Exists) {
            return bind(environment, query, outer, true);
        }
        Selection subquery = bind(environment, query, outer, false);
        if (subquery.outputs().size() != 1) {
            throw new MillraceException(
                    query.span(),
                    "this subquery must give one column, but gives "
                            + subquery.outputs().size(),
                    null);
        }
        return subquery;
    }

    /** What a subquery that refers to its outer query gives for an outer row that none of its input matches. */
    static Selection bindOverNoRows(Environment environment, Expression node, Names outer) {
        Query query = queryOf(node);
        Names refused = Correlation.refusing(outer);
        return new SelectBinder(new QueryBinder(environment, refused).withNamedQueries(query), refused, refused)
                .bindOverNoRows((QueryBody.Select) query.body(), query.orderBy());
    }

    private static Query queryOf(Expression node) {
        if (node instanceof Expression.Exists exists) {
            return exists.query();
        }
        return node instanceof Expression.InQuery in ? in.query() : ((Expression.ScalarQuery) node).query();
    }

    private static Selection bind(Environment environment, Query query, Names outer, boolean anyRowWillDo) {
        Names refused = Correlation.refusing(outer);
        QueryBinder queries = new QueryBinder(environment, refused);
        if (!(query.body() instanceof QueryBody.Select select)) {
            return whole(queries.bind(query));
        }
        Selection selection = new SelectBinder(queries.withNamedQueries(query), refused, Correlation.allowing(outer))
                .bind(select, query.orderBy());
        Selection.Total total = selection.total();
        Query.Limit limit = query.limit();
        boolean oneRowSuffices = anyRowWillDo || total != null;
        if (limit != null && !(oneRowSuffices && limit.offset() == 0 && limit.count() > 0)) {
            if (!selection.correlation().isEmpty()) {
                throw Correlation.unsupported("LIMIT in a subquery that refers to the outer query", limit.span());
            }
            return whole(selection.finish(query));
        }
        if (total != null && total.hasSubquery()) {
            if (!selection.correlation().isEmpty() || !(selection.input().flow() instanceof Flow.Finite)) {
                throw Correlation.unsupported("a subquery next to the aggregate of another subquery", query.span());
            }
            return whole(selection.finish(query));
        }
        return selection;
    }

    private static Selection whole(NamedRows result) {
        return new Selection(result.rows(), result.rows().columns(), result.names(), List.of(), Correlation.NONE, null);
    }
}
