package dev.millrace.planner.bind;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;
import dev.millrace.core.error.SqlState;
import dev.millrace.core.error.Suggestions;
import dev.millrace.core.type.DataType;
import dev.millrace.expression.Expr;
import dev.millrace.operator.window.WindowSpec;
import dev.millrace.planner.logical.Columns;
import dev.millrace.planner.logical.SessionWindow;
import dev.millrace.sql.tree.Expression;
import dev.millrace.sql.tree.Name;
import dev.millrace.sql.tree.QualifiedName;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns that a FROM clause offers, and the bounds of its windows. */
final class Scope implements Names {
    private static final String WINDOW_START = "window_start";
    private static final String WINDOW_END = "window_end";
    private static final int MAX_COLUMNS_LISTED = 12;

    /**
     * One relation of FROM.
     *
     * @param database null unless it goes by the name of a stream or table
     * @param name null for a subquery with no alias
     */
    record Table(@Nullable String database, @Nullable String name, List<Field> fields, Flow flow) {}

    /** A column, and its value over the rows of the whole FROM clause. */
    record Field(String name, Expr value) {
        Field shifted(int offset) {
            return new Field(name, Columns.shift(value, offset));
        }
    }

    private final List<Table> tables;

    /** What {@code *} and bare names see. After USING, it is not just the fields of the tables. */
    private final List<Field> fields;

    /** For the fields, and for each table that a name has been looked for in. The keys are told apart by identity. */
    private final IdentityHashMap<List<Field>, Map<String, List<Field>>> byName = new IdentityHashMap<>();

    private Scope(List<Table> tables, List<Field> fields) {
        this.tables = tables;
        this.fields = fields;
    }

    static Scope empty() {
        return new Scope(List.of(), List.of());
    }

    static Scope of(@Nullable String database, @Nullable String name, NamedRows relation) {
        List<Expr> columns = relation.rows().columns();
        List<Field> fields = IntStream.range(0, columns.size())
                .mapToObj(column -> new Field(relation.names().get(column).text(), columns.get(column)))
                .toList();
        return new Scope(
                List.of(new Table(database, name, fields, relation.rows().flow())), fields);
    }

    List<Field> fields() {
        return fields;
    }

    Scope withFields(List<Field> newFields) {
        return new Scope(tables, newFields);
    }

    /** This scope once a new window is put on all its rows. */
    Scope withFlow(Flow flow) {
        return new Scope(
                tables.stream()
                        .map(table -> new Table(table.database, table.name, table.fields, flow))
                        .toList(),
                fields);
    }

    /** This scope once {@code offset} other columns stand before its own. */
    Scope shifted(int offset) {
        return new Scope(
                tables.stream()
                        .map(table -> new Table(table.database, table.name, shifted(table.fields, offset), table.flow))
                        .toList(),
                shifted(fields, offset));
    }

    private static List<Field> shifted(List<Field> fields, int offset) {
        return fields.stream().map(field -> field.shifted(offset)).toList();
    }

    Scope plus(Scope other) {
        return new Scope(
                Stream.concat(tables.stream(), other.tables.stream()).toList(),
                Stream.concat(fields.stream(), other.fields.stream()).toList());
    }

    /** What {@code *} or {@code t.*} stands for. */
    List<Field> expand(@Nullable QualifiedName qualifier) {
        if (qualifier == null) {
            return fields;
        }
        List<Table> named = tables(qualifier.database(), qualifier.name());
        if (named.isEmpty()) {
            throw unknownTable(qualifier.name(), qualifier.span());
        }
        return fieldsOf(named);
    }

    @Override
    public @Nullable Expr find(Expression node) {
        if (node instanceof Expression.Identifier identifier) {
            return find(identifier.name(), Stream.of(fields), tables, node.span());
        }
        if (!(node instanceof Expression.Member member)) {
            return null;
        }
        List<Table> named = tables(member.base());
        if (named.isEmpty()) {
            return null;
        }
        Expr found = find(member.name().text(), named.stream().map(Table::fields), named, node.span());
        if (found == null
                && !(find(member.base()) instanceof Expr.Input input && input.type() instanceof DataType.StructOf)) {
            throw unknownColumn(
                    member.name(), fieldsOf(named), " in " + named.get(0).name());
        }
        return found;
    }

    private List<Field> named(String name, List<Field> candidates) {
        return byName.computeIfAbsent(candidates, all -> all.stream().collect(Collectors.groupingBy(Field::name)))
                .getOrDefault(name, List.of());
    }

    private @Nullable Expr find(String name, Stream<List<Field>> candidates, List<Table> tables, Span span) {
        List<Expr> values = candidates
                .flatMap(each -> named(name, each).stream())
                .map(Field::value)
                .toList();
        if (values.size() > 1) {
            List<String> choices = tables.stream()
                    .filter(table ->
                            table.name != null && !named(name, table.fields).isEmpty())
                    .map(table -> table.name + "." + name)
                    .distinct()
                    .toList();
            throw new MillraceException(
                    span,
                    "column " + name + " is ambiguous",
                    choices.size() > 1
                            ? "Write " + String.join(" or ", choices) + "."
                            : "Use AS to give the columns, or their tables, different names.");
        }
        return values.isEmpty() ? windowBound(name, tables, span) : values.get(0);
    }

    private static @Nullable Expr windowBound(String name, List<Table> tables, Span span) {
        if (isWindowBound(name) && tables.stream().anyMatch(table -> table.flow instanceof Flow.Sessions)) {
            return name.equals(WINDOW_END) ? SessionWindow.END : SessionWindow.START;
        }
        Set<Long> lengths = new HashSet<>();
        for (Table table : tables) {
            if (table.flow instanceof Flow.Windowed windowed) {
                lengths.addAll(windowed.lengths());
            }
        }
        if (lengths.isEmpty() || !isWindowBound(name)) {
            return null;
        }
        if (name.equals(WINDOW_END)) {
            return new Expr.WindowBound(0);
        }
        if (lengths.size() > 1) {
            throw new MillraceException(
                    span,
                    "window_start is ambiguous, since the windows differ in LENGTH",
                    "Take it from one of the window streams, as in s.window_start.");
        }
        long length = lengths.iterator().next();
        return length == WindowSpec.INFINITE
                ? new Expr.Literal(null, DataType.TIMESTAMP)
                : new Expr.WindowBound(length);
    }

    private static boolean isWindowBound(String name) {
        return name.equals(WINDOW_START) || name.equals(WINDOW_END);
    }

    private List<Table> tables(Expression qualifier) {
        if (qualifier instanceof Expression.Identifier table) {
            return tables(null, table.name());
        }
        return qualifier instanceof Expression.Member table && table.base() instanceof Expression.Identifier database
                ? tables(database.name(), table.name().text())
                : List.of();
    }

    private List<Table> tables(@Nullable String database, String name) {
        return tables.stream()
                .filter(table -> name.equals(table.name) && (database == null || database.equals(table.database)))
                .toList();
    }

    private static List<Field> fieldsOf(List<Table> tables) {
        return tables.stream().flatMap(table -> table.fields.stream()).toList();
    }

    MillraceException unknownColumn(Name name) {
        return unknownColumn(name, fields, "");
    }

    private static MillraceException unknownColumn(Name name, List<Field> fields, String where) {
        String remedy = isWindowBound(name.text())
                ? "Only a window stream has " + name.text() + ". Add a STREAMWINDOW."
                : choices(name.text(), fields.stream().map(Field::name).toList(), "columns");
        return new MillraceException(name.span(), "there is no column " + name.text() + where, remedy)
                .as(SqlState.NO_SUCH_COLUMN);
    }

    MillraceException unknownTable(String name, Span span) {
        List<String> known =
                tables.stream().map(Table::name).filter(Objects::nonNull).toList();
        return new MillraceException(span, "nothing in FROM is called " + name, choices(name, known, "names there"));
    }

    /** The nearest of the known names, or else all of them if they are few. */
    static @Nullable String choices(String wrong, List<String> known, String plural) {
        return Suggestions.nearest(wrong, known)
                .map(nearest -> "Did you mean " + nearest + "?")
                .orElse(
                        known.isEmpty() || known.size() > MAX_COLUMNS_LISTED
                                ? null
                                : "The " + plural + " are: " + String.join(", ", known) + ".");
    }
}
