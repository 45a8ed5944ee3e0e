package dev.millrace.planner.bind;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.DataType;
import dev.millrace.planner.logical.Plan;
import dev.millrace.sql.tree.Name;
import dev.millrace.sql.tree.Query;
import dev.millrace.sql.tree.QueryBody;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Binds a whole query: WITH, its body, ORDER BY and LIMIT. */
final class QueryBinder {
    private final Environment environment;
    private final Names enclosing;

    QueryBinder(Environment environment) {
        this(environment, Names.ofSession(environment.database()));
    }

    /** For a query inside another, whose names it knows only to refuse them. */
    QueryBinder(Environment environment, Names enclosing) {
        this.environment = environment;
        this.enclosing = enclosing;
    }

    NamedRows bind(Query query) {
        QueryBinder inner = new QueryBinder(withNamedQueries(query), enclosing);
        NamedRows result;
        if (query.body() instanceof QueryBody.Select || !query.orderBy().isEmpty() || query.limit() != null) {
            result = inner.select(query).finish(query);
        } else {
            result = inner.body(query.body());
        }
        PlanSize.requireModest(result.rows().plan(), query.span());
        return result;
    }

    Environment withNamedQueries(Query query) {
        Environment extended = environment;
        Set<String> seen = new HashSet<>();
        for (Query.Named named : query.with()) {
            if (!seen.add(named.name().text())) {
                throw new MillraceException(
                        named.name().span(), "WITH defines " + named.name().text() + " twice", null);
            }
            NamedRows rows =
                    new QueryBinder(extended, enclosing).bind(named.query()).renamed(named.columns());
            extended = extended.with(named.name().text(), rows);
        }
        return extended;
    }

    private Selection select(Query query) {
        SelectBinder binder = new SelectBinder(environment, enclosing, enclosing);
        return query.body() instanceof QueryBody.Select select
                ? binder.bind(select, query.orderBy())
                : binder.bindAll(body(query.body()), query.orderBy());
    }

    private NamedRows body(QueryBody body) {
        if (body instanceof QueryBody.Union union) {
            return union(union);
        }
        if (body instanceof QueryBody.Values values) {
            return new ValuesBinder(environment.functions(), enclosing).bind(values, null);
        }
        return bind(body instanceof Query query ? query : new Query(List.of(), body, List.of(), null, body.span()));
    }

    private NamedRows union(QueryBody.Union union) {
        List<NamedRows> bound = union.inputs().stream()
                .map(this::body)
                .map(input -> input.with(SessionBinder.results(input.rows())))
                .toList();
        boolean windowed = bound.stream().anyMatch(input -> input.rows().flow() instanceof Flow.Windowed);
        List<NamedRows> inputs = bound.stream()
                .map(input -> windowed ? input.with(input.rows().batched()) : input)
                .toList();
        NamedRows first = inputs.get(0);
        List<DataType> types = new ArrayList<>(first.rows().plan().types());
        Flow flow = first.rows().flow();
        for (int index = 1; index < inputs.size(); index++) {
            NamedRows input = inputs.get(index);
            if (input.names().size() != types.size()) {
                throw new MillraceException(
                        union.inputs().get(index).span(),
                        "this side of UNION gives "
                                + NamedRows.count(input.names().size()) + " but the first gives " + types.size(),
                        null);
            }
            Scalars.widen(
                    types,
                    input.rows().plan().types(),
                    column -> input.names().get(column).span());
            flow = flow.unitedWith(input.rows().flow());
        }
        List<Plan> plans =
                inputs.stream().map(input -> input.castTo(types).rows().plan()).toList();
        Rows all = new Rows(new Plan.Union(plans), flow);
        return first.with(
                union.distinct()
                        ? all.distinct(first.names().stream().map(Name::span).toList(), union.span())
                        : all);
    }
}
