package dev.millrace.planner.bind;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.Column;
import dev.millrace.expression.Expr;
import dev.millrace.expression.FunctionClass;
import dev.millrace.expression.table.TableFunctions;
import dev.millrace.hive.HiveTableFunction;
import dev.millrace.planner.logical.Plan;
import dev.millrace.planner.logical.TableCall;
import dev.millrace.sql.tree.Expression;
import dev.millrace.sql.tree.Name;
import dev.millrace.sql.tree.QueryBody;
import dev.millrace.sql.tree.Relation;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Binds calls to table functions, in LATERAL VIEW and in a select list. */
record TableCalls(Functions functions) {
    /** A call that is the whole of a select list, and the names that it gives to the columns, if any. */
    record Sole(Expression.Call call, List<Name> columns) {}

    boolean isTableFunction(Name name) {
        return functions
                .classOf(name)
                .map(function -> function.kind() == FunctionClass.Kind.TABLE)
                .orElse(TableFunctions.NAMES.contains(name.text()));
    }

    /** The error for a call in an expression. */
    static MillraceException misplaced(Name name) {
        return new MillraceException(
                name.span(),
                name.text() + " is a table function, and cannot be used here",
                "Call it in a LATERAL VIEW, or alone in a SELECT.");
    }

    FromBinder.From lateralView(FromBinder.From from, Relation.LateralView view, Names enclosing) {
        Scope scope = from.scope();
        List<Expr> arguments = ExpressionBinder.simple(functions, scope, scope.orElse(enclosing), "LATERAL VIEW")
                .bindAll(view.function().arguments());

        Plan.Widen widen = widen(from.rows(), view.function(), arguments, view.outer());
        Scope added = Scope.of(
                null,
                view.alias() == null ? null : view.alias().text(),
                added(widen, from.rows().flow(), view.function(), view.columns()));
        return new FromBinder.From(
                new Rows(widen, from.rows().flow()),
                scope.plus(added.shifted(from.rows().width())));
    }

    Optional<Sole> soleCall(List<QueryBody.Item> items) {
        for (QueryBody.Item item : items) {
            if (item instanceof QueryBody.Generated generated) {
                if (items.size() > 1) {
                    throw misplaced(requireTableFunction(generated.function()));
                }
                return Optional.of(new Sole(generated.function(), generated.columns()));
            }
        }
        return items.size() == 1
                        && items.get(0) instanceof QueryBody.Selected selected
                        && selected.expression() instanceof Expression.Call call
                        && isTableFunction(call.function())
                ? Optional.of(new Sole(call, Stream.ofNullable(selected.alias()).toList()))
                : Optional.empty();
    }

    /** The function's rows, given the SELECT that has its arguments for a select list. */
    NamedRows select(Sole sole, Selection arguments) {
        if (!arguments.correlation().equals(Correlation.NONE)) {
            throw Correlation.unsupported(
                    "a table function in a subquery that refers to its outer query",
                    sole.call().span());
        }
        Rows input = arguments.filtered();
        return added(widen(input, sole.call(), arguments.outputs(), false), input.flow(), sole.call(), sole.columns());
    }

    private Plan.Widen widen(Rows input, Expression.Call call, List<Expr> arguments, boolean outer) {
        Name name = requireTableFunction(call);
        AggregateFunctions.refuseDistinct(call);
        TableFunctions.Bound bound = Scalars.at(
                call.span(),
                () -> functions
                        .classOf(name)
                        .map(function -> function.isFlinks()
                                ? FlinkFunctions.table(function, arguments)
                                : new TableFunctions.Bound(
                                        HiveTableFunction.of(function, arguments, functions.zone()), arguments))
                        .orElseGet(() -> TableFunctions.bind(name.text(), arguments)));
        return new Plan.Widen(input.plan(), bound.arguments(), new TableCall(bound.function(), outer));
    }

    private Name requireTableFunction(Expression.Call call) {
        Name name = call.function();
        functions.requireKnown(name);
        if (!isTableFunction(name)) {
            throw new MillraceException(
                    name.span(),
                    name.text() + " is not a table function",
                    "To make rows of an array or a map, put explode around it.");
        }
        return name;
    }

    /** Only the function's columns. */
    private static NamedRows added(Plan.Widen widen, Flow flow, Expression.Call call, List<Name> given) {
        List<Column> columns = ((TableCall) widen.operation()).function().columns();
        if (!given.isEmpty() && given.size() != columns.size()) {
            throw new MillraceException(
                    given.get(0).span(),
                    call.function().text() + " yields " + NamedRows.count(columns.size()) + ", but AS names "
                            + given.size(),
                    "Name each of them, as in AS ("
                            + columns.stream().map(Column::name).collect(Collectors.joining(", ")) + ").");
        }
        Rows rows = new Rows(widen, flow);
        NamedRows added = new NamedRows(
                rows.project(rows.columns().subList(rows.width() - columns.size(), rows.width())),
                given.isEmpty()
                        ? columns.stream()
                                .map(column -> new Name(column.name(), call.span()))
                                .toList()
                        : given);
        added.requireDistinctNames();
        return added;
    }
}
