package dev.millrace.planner.bind;

import dev.millrace.catalog.Definition;
import dev.millrace.catalog.ObjectName;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import dev.millrace.core.error.Span;
import dev.millrace.core.type.Column;
import dev.millrace.expression.Expr;
import dev.millrace.planner.logical.Plan;
import dev.millrace.sql.ScriptParser;
import dev.millrace.sql.tree.Name;
import dev.millrace.sql.tree.QualifiedName;
import dev.millrace.sql.tree.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Binds a name in FROM. A derived stream is replaced by its query. */
final class DefinitionBinder {
    private static final ObjectName DUAL = new ObjectName("system", "dual");
    private static final int MAX_DERIVED_DEPTH = 32;

    private final Environment environment;

    DefinitionBinder(Environment environment) {
        this.environment = environment;
    }

    NamedRows bind(QualifiedName name) {
        NamedRows namedQuery =
                name.database() == null ? environment.namedQueries().get(name.name()) : null;
        if (namedQuery != null) {
            return namedQuery;
        }
        if (environment.qualify(name).equals(DUAL)) {
            return new NamedRows(Rows.dual(name.span()), List.of(new Name("dummy", name.span())));
        }
        Definition definition = environment.definition(name);
        Name origin = new Name(name.name(), name.span());
        List<Integer> all =
                IntStream.range(0, definition.columns().size()).boxed().toList();
        Rows rows;
        if (definition instanceof Definition.Stream stream) {
            rows = new Rows(new Plan.StreamScan(stream, all, null), new Flow.Plain(origin, environment.batchMillis()));
        } else if (definition instanceof Definition.Table table) {
            rows = new Rows(new Plan.TableScan(table, all), new Flow.Finite(origin));
        } else {
            rows = expand((Definition.DerivedStream) definition, name.span());
        }
        List<Column> columns =
                definition instanceof Definition.Stored stored ? stored.declaredColumns() : definition.columns();
        if (!columns.equals(definition.columns())) {
            rows = rows.project(columns.stream()
                    .map(Numbering.of(definition.columns())::indexOf)
                    .map(rows.columns()::get)
                    .toList());
        }
        return new NamedRows(
                rows,
                columns.stream()
                        .map(column -> new Name(column.name(), name.span()))
                        .toList());
    }

    private Rows expand(Definition.DerivedStream stream, Span reference) {
        String name = stream.name().name();
        if (environment.expanding().contains(stream.name())) {
            throw new MillraceException(reference, name + " is defined in terms of itself", null);
        }
        if (environment.expanding().size() == MAX_DERIVED_DEPTH) {
            throw new MillraceException(
                    reference, "derived streams nest more than " + MAX_DERIVED_DEPTH + " deep", null);
        }
        try {
            Query query = ScriptParser.parseQuery(new Script(name, stream.query()));
            NamedRows result = new QueryBinder(environment.inside(stream)).bind(query);
            return result.rows().project(declaredColumns(stream, result));
        } catch (MillraceException failure) {
            throw new MillraceException(
                    reference,
                    "in derived stream " + name + ": " + failure.getMessage(),
                    failure.remedy().orElse(null),
                    failure);
        }
    }

    /** A derived stream keeps the columns that it was created with, even if its {@code *} now covers more. */
    private static List<Expr> declaredColumns(Definition.DerivedStream stream, NamedRows result) {
        List<Column> available = result.columns();
        Map<Column, Integer> positions = new HashMap<>();
        IntStream.range(0, available.size()).forEach(index -> positions.putIfAbsent(available.get(index), index));
        List<Expr> columns = new ArrayList<>();
        for (Column column : stream.columns()) {
            int index = positions.getOrDefault(column, -1);
            if (index < 0) {
                throw new MillraceException(
                        "its query no longer gives the " + column.type() + " column " + column.name(),
                        "What it reads has changed. Drop " + stream.name().name() + " and create it again.");
            }
            columns.add(new Expr.Input(index, column.type()));
        }
        return columns;
    }
}
