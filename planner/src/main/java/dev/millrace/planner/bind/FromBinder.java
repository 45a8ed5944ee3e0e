package dev.millrace.planner.bind;

import dev.millrace.core.error.Span;
import dev.millrace.expression.Expr;
import dev.millrace.operator.join.JoinKind;
import dev.millrace.planner.bind.Scope.Field;
import dev.millrace.sql.tree.Expression;
import dev.millrace.sql.tree.Name;
import dev.millrace.sql.tree.QualifiedName;
import dev.millrace.sql.tree.Relation;
import dev.millrace.sql.tree.SessionClause;
import dev.millrace.sql.tree.WindowClause;
import dev.millrace.sql.tree.Windowing;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds a FROM clause: its tables, subqueries, windows and joins. */
final class FromBinder {
    /** Rows, and the names of their columns. */
    record From(Rows rows, Scope scope) {}

    private final Environment environment;
    private final Names enclosing;
    private final @Nullable Windowing closingWindow;
    private boolean closingWindowPlaced;

    /**
     * Makes a binder for one SELECT.
     *
     * @param closingWindow the window that ends the SELECT. It goes on each plain stream that is read, so that they can
     *     be joined. If there is none, or it is INFINITE, which no join takes, it goes on the whole of what is read
     */
    FromBinder(Environment environment, Names enclosing, @Nullable Windowing closingWindow) {
        this.environment = environment;
        this.enclosing = enclosing;
        this.closingWindow = closingWindow;
    }

    From bind(@Nullable Relation relation, Span select) {
        From from = relation == null ? new From(Rows.dual(select), Scope.empty()) : relation(relation);
        return closingWindow == null || closingWindowPlaced ? from : window(from, closingWindow);
    }

    private From relation(Relation relation) {
        if (relation instanceof Relation.Named named) {
            QualifiedName name = named.name();
            NamedRows rows = new DefinitionBinder(environment).bind(name);
            String database = named.alias() == null ? environment.qualify(name).database() : null;
            String tableName =
                    named.alias() == null ? name.name() : named.alias().text();
            return leaf(rows, new Name(name.name(), name.span()), database, tableName, named.window());
        }
        if (relation instanceof Relation.Derived derived) {
            NamedRows rows = new QueryBinder(environment, enclosing)
                    .bind(derived.query())
                    .renamed(derived.columns());
            String alias = derived.alias() == null ? null : derived.alias().text();
            return leaf(rows, rows.rows().flow().origin(), null, alias, derived.window());
        }
        if (relation instanceof Relation.Pattern pattern) {
            return windowed(new PatternBinder(environment, pattern).bind(), pattern.window());
        }
        if (relation instanceof Relation.LateralView view) {
            return new TableCalls(environment.functions()).lateralView(relation(view.input()), view, enclosing);
        }
        return join((Relation.Join) relation);
    }

    private From leaf(
            NamedRows read, Name origin, @Nullable String database, @Nullable String name, @Nullable Windowing window) {

        List<String> names = name == null ? List.of() : List.of(name, origin.text());
        Rows rows = new Rows(
                read.rows().plan(), environment.hints().apply(read.rows().flow().from(origin), names));
        return windowed(new From(rows, Scope.of(database, name, read.with(rows))), window);
    }

    /** Puts on a relation its own window, or else the closing one. */
    private From windowed(From from, @Nullable Windowing window) {
        Rows rows = from.rows;
        if (window != null) {
            return window(from, window);
        }
        if (closingWindow instanceof WindowClause closing
                && closing.lengthMillis().isPresent()
                && rows.flow() instanceof Flow.Plain) {
            closingWindowPlaced = true;
            return window(from, closing);
        }
        return from;
    }

    private From window(From from, Windowing windowing) {
        Rows windowed = windowing instanceof SessionClause session
                ? new SessionBinder(environment, session, from.scope).bind(from.rows)
                : new WindowBinder(environment, (WindowClause) windowing).bind(from.rows, from.scope);
        return new From(windowed, from.scope.withFlow(windowed.flow()));
    }

    private From join(Relation.Join join) {
        From left = relation(join.left());
        From right = relation(join.right());
        Scope rightScope = right.scope.shifted(left.rows.width());
        Scope both = left.scope.plus(rightScope);
        List<Expr> conditions = new ArrayList<>();
        if (join.condition() != null) {
            conditions.add(ExpressionBinder.simple(environment.functions(), both, both.orElse(enclosing), "ON")
                    .condition(join.condition()));
        }
        if (!join.using().isEmpty()) {
            both = both.withFields(using(join, left.scope, rightScope, conditions));
        }
        JoinKind kind = switch (join.type()) {
            case INNER -> JoinKind.INNER;
            case LEFT -> JoinKind.LEFT;
            case RIGHT -> JoinKind.RIGHT;
            case FULL -> JoinKind.FULL;
            case SEMI -> JoinKind.SEMI;
            case ANTI -> JoinKind.ANTI;
        };

        return new From(left.rows.join(kind, right.rows, conditions), kind.yieldsPairs() ? both : left.scope);
    }

    /** Adds the equalities of USING, and returns the join's columns: the shared ones once, then the rest. */
    private List<Field> using(Relation.Join join, Scope left, Scope right, List<Expr> conditions) {
        List<Field> shared = new ArrayList<>();
        List<Field> rest = new ArrayList<>(left.plus(right).fields());
        for (Name name : join.using()) {
            Expression column = new Expression.Identifier(name.text(), name.span());
            List<Expr> sides = Stream.of(left, right)
                    .map(side -> ExpressionBinder.simple(environment.functions(), side, side, "USING")
                            .bind(column))
                    .toList();
            conditions.add(Scalars.call("=", sides, name.span()));
            if (rest.removeIf(field -> field.name().equals(name.text()))) {
                shared.add(new Field(
                        name.text(),
                        switch (join.type()) {
                            case FULL -> Scalars.call("coalesce", sides, name.span());
                            case RIGHT -> sides.get(1);
                            default -> sides.get(0);
                        }));
            }
        }
        shared.addAll(rest);
        return shared;
    }
}
