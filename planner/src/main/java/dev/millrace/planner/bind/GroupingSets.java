package dev.millrace.planner.bind;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;
import dev.millrace.core.type.DataType;
import dev.millrace.expression.Expr;
import dev.millrace.expression.table.TableFunctions;
import dev.millrace.expression.typing.Literals;
import dev.millrace.planner.logical.Plan;
import dev.millrace.planner.logical.TableCall;
import dev.millrace.sql.tree.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * GROUP BY in several ways at once. Each row is repeated for each set, with NULL for the keys that the set leaves out, and
 * one aggregate groups by those columns and the number of the set.
 */
final class GroupingSets {
    private static final int MAX_KEYS = Long.SIZE - 1;

    private final List<Expr> keys;
    private final Rows rows;

    /** The columns that are added: the keys, {@code grouping__id}, and the number of the set, since two may be equal. */
    private final List<Expr> added;

    private final List<List<Expr>> totals = new ArrayList<>();

    /** The keys and the sets are values over the input. */
    GroupingSets(Rows input, List<Expr> listedKeys, List<List<Expr>> sets, Span span) {
        keys = listedKeys.stream().distinct().toList();
        if (keys.size() > MAX_KEYS) {
            throw new MillraceException(span, "GROUPING SETS, ROLLUP and CUBE take up to " + MAX_KEYS + " keys", null);
        } else if (!sets.stream().allMatch(keys::containsAll)) {
            throw new MillraceException(
                    span, "GROUPING SETS has a key that GROUP BY does not list", "List them all, or none.");
        }
        // Each key is computed once, however many sets have it.
        Rows keyed = input.project(
                Stream.concat(input.columns().stream(), keys.stream()).toList());
        List<Expr> cells = new ArrayList<>(List.of(Literals.integer(sets.size())));
        for (int set = 0; set < sets.size(); set++) {
            int start = cells.size();
            long leftOut = 0;
            for (int key = 0; key < keys.size(); key++) {
                boolean present = sets.get(set).contains(keys.get(key));
                DataType type = keys.get(key).type();
                cells.add(present ? new Expr.Input(input.width() + key, type) : new Expr.Literal(null, type));
                leftOut = leftOut << 1 | (present ? 0 : 1);
            }
            cells.add(number(leftOut));
            cells.add(number(set));
            if (sets.get(set).isEmpty()) {
                totals.add(List.copyOf(cells.subList(start, cells.size())));
            }
        }
        TableFunctions.Bound stack = TableFunctions.bind("stack", cells);
        rows = new Rows(
                new Plan.Widen(keyed.plan(), stack.arguments(), new TableCall(stack.function(), false)), input.flow());
        added = rows.columns().subList(keyed.width(), rows.width());
    }

    /** The input's columns, and then more. */
    Rows rows() {
        return rows;
    }

    /** What the aggregate groups by. */
    List<Expr> groupKeys() {
        return added;
    }

    /** The values of the {@link #groupKeys} for each set that has no key. */
    List<List<Expr>> totals() {
        return totals;
    }

    /** A value over the input, with each key in it replaced by the column that may be NULL in its place. */
    Expr overSets(Expr value) {
        if (keys.contains(value)) {
            return added.get(keys.indexOf(value));
        }
        return value instanceof Expr.Call call
                ? new Expr.Call(
                        call.function(),
                        call.arguments().stream().map(this::overSets).toList(),
                        call.type())
                : value;
    }

    /** The value of {@code grouping__id} or of a call to {@code grouping}, over {@link #rows}. Null for any other node. */
    @Nullable
    Expr find(Expression node, ExpressionBinder binder) {
        Expr id = added.get(keys.size());
        if (node instanceof Expression.Identifier identifier
                && identifier.name().equals("grouping__id")) {
            return id;
        }
        if (!(node instanceof Expression.Call call && call.function().text().equals("grouping"))) {
            return null;
        }
        Span span = call.span();
        if (call.arguments().size() > MAX_KEYS) {
            throw new MillraceException(span, "grouping takes up to " + MAX_KEYS + " keys", null);
        }
        Expr bits = number(0);
        for (Expression argument : call.arguments()) {
            int key = keys.indexOf(binder.bind(argument));
            if (key < 0) {
                throw new MillraceException(argument.span(), "grouping takes only keys of GROUP BY", null);
            }
            Expr shifted = Scalars.call("div", List.of(id, number(1L << (keys.size() - 1 - key))), span);
            bits = Scalars.call(
                    "+",
                    List.of(
                            Scalars.call("*", List.of(bits, number(2)), span),
                            Scalars.call("&", List.of(shifted, number(1)), span)),
                    span);
        }
        return bits;
    }

    private static Expr number(long value) {
        return new Expr.Literal(value, DataType.BIGINT);
    }
}
