package dev.millrace.planner.bind;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;
import dev.millrace.core.type.DataType;
import dev.millrace.expression.Expr;
import dev.millrace.planner.logical.Plan;
import dev.millrace.sql.StatementLimits;
import dev.millrace.sql.tree.Expression;
import dev.millrace.sql.tree.Name;
import dev.millrace.sql.tree.QueryBody;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds VALUES. */
record ValuesBinder(Functions functions, Names enclosing) {
    /**
     * The rows, under default names.
     *
     * @param wanted the types to cast each value to, as many as the first row has values. If null, each column takes
     *     the common type of its values
     */
    NamedRows bind(QueryBody.Values values, @Nullable List<DataType> wanted) {
        ExpressionBinder expressions = ExpressionBinder.simple(functions, Scope.empty(), enclosing, "VALUES");
        List<Expression> first = values.rows().get(0).values();
        StatementLimits.requireColumns(first.size(), values.rows().get(0).span());
        List<DataType> types =
                wanted != null ? wanted : new ArrayList<>(Collections.nCopies(first.size(), DataType.VOID));
        List<List<Expr>> rows = new ArrayList<>();
        for (QueryBody.Row row : values.rows()) {
            if (row.values().size() != first.size()) {
                throw new MillraceException(
                        row.span(),
                        "this row has " + NamedRows.count(row.values().size()) + " but the first has " + first.size(),
                        null);
            }
            List<Expr> cells = new ArrayList<>(expressions.bindAll(row.values()));
            if (wanted == null) {
                Scalars.widen(
                        types,
                        cells.stream().map(Expr::type).toList(),
                        column -> row.values().get(column).span());
            }
            rows.add(cells);
        }
        for (int row = 0; row < rows.size(); row++) {
            List<Expr> cells = rows.get(row);
            for (int column = 0; column < cells.size(); column++) {
                Span span = values.rows().get(row).values().get(column).span();
                cells.set(column, Scalars.cast(cells.get(column), types.get(column), span));
            }
        }
        List<Name> names = IntStream.range(0, first.size())
                .mapToObj(column -> new Name(
                        NamedRows.defaultName(column), first.get(column).span()))
                .toList();
        return new NamedRows(
                new Rows(new Plan.Values(types, rows), new Flow.Finite(new Name("VALUES", values.span()))), names);
    }
}
