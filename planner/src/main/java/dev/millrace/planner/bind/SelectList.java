package dev.millrace.planner.bind;

import dev.millrace.core.error.MillraceException;
import dev.millrace.expression.Expr;
import dev.millrace.sql.StatementLimits;
import dev.millrace.sql.tree.Expression;
import dev.millrace.sql.tree.Name;
import dev.millrace.sql.tree.QueryBody;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A select list with its stars expanded, and the ways in which other clauses refer to its entries. */
final class SelectList {
    private final List<Expression> expressions = new ArrayList<>();
    private final List<Name> names = new ArrayList<>();

    /** A star gives a node for each column. Each is known by its identity, since its name may be ambiguous. */
    private final IdentityHashMap<Expression, Expr> starred = new IdentityHashMap<>();

    SelectList(List<QueryBody.Item> items, Scope scope) {
        for (QueryBody.Item item : items) {
            if (item instanceof QueryBody.Selected selected) {
                names.add(new Name(name(selected), selected.expression().span()));
                expressions.add(selected.expression());
            } else {
                expand((QueryBody.AllColumns) item, scope);
            }
            StatementLimits.requireColumns(
                    names.size(), names.get(names.size() - 1).span());
        }
    }

    private void expand(QueryBody.AllColumns star, Scope scope) {
        List<Scope.Field> fields = scope.expand(star.qualifier());
        if (fields.isEmpty()) {
            throw new MillraceException(star.span(), "SELECT * needs a FROM clause", null);
        }
        for (Scope.Field field : fields) {
            Expression column = new Expression.Identifier(field.name(), star.span());
            starred.put(column, field.value());
            expressions.add(column);
            names.add(new Name(field.name(), star.span()));
        }
    }

    private String name(QueryBody.Selected selected) {
        if (selected.alias() != null) {
            return selected.alias().text();
        }
        if (selected.expression() instanceof Expression.Identifier column) {
            return column.name();
        }
        return selected.expression() instanceof Expression.Member member
                ? member.name().text()
                : NamedRows.defaultName(names.size());
    }

    List<Expression> expressions() {
        return expressions;
    }

    List<Name> names() {
        return names;
    }

    Names starredColumns() {
        return starred::get;
    }

    /** The entries by their names, given their values. */
    Names aliases(List<Expr> values) {
        return node -> named(node, values).orElse(null);
    }

    /** What an entry of GROUP BY stands for. A column wins over an alias. */
    Expression groupKey(Expression key, Scope scope) {
        return atPosition(key, expressions)
                .or(() -> scope.find(key) == null ? named(key, expressions) : Optional.empty())
                .orElse(key);
    }

    private <T> Optional<T> named(Expression node, List<T> entries) {
        if (!(node instanceof Expression.Identifier identifier)) {
            return Optional.empty();
        }
        List<T> found = IntStream.range(0, names.size())
                .filter(index -> names.get(index).text().equals(identifier.name()))
                .mapToObj(entries::get)
                .distinct()
                .toList();
        if (found.size() > 1) {
            throw new MillraceException(
                    node.span(),
                    identifier.name() + " is ambiguous: the select list has it twice",
                    "Give one of them another name with AS.");
        }
        return found.stream().findFirst();
    }

    /** The entry that a node counts to from 1, if the node is a whole number. */
    static <T> Optional<T> atPosition(Expression node, List<T> entries) {
        if (!(node instanceof Expression.NumberLiteral number
                && number.text().chars().allMatch(Character::isDigit))) {
            return Optional.empty();
        }
        int position = new BigInteger(number.text())
                .min(BigInteger.valueOf(Integer.MAX_VALUE))
                .intValue();
        if (position < 1 || position > entries.size()) {
            throw new MillraceException(
                    node.span(),
                    "there is no column at position " + number.text(),
                    "Positions start at 1, and the select list has " + NamedRows.count(entries.size()) + ".");
        }
        return Optional.of(entries.get(position - 1));
    }
}
