package dev.millrace.planner.bind;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;
import dev.millrace.expression.Expr;
import dev.millrace.planner.logical.Columns;
import dev.millrace.planner.logical.Conditions;
import dev.millrace.sql.tree.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The conditions by which a subquery refers to its outer query. They are lifted out of the subquery's WHERE to become
 * the condition of a join. In them, column {@code i} of the outer query has the index {@code ~i}.
 *
 * @param innerValues what the conditions read of the subquery; an index from 0 up stands for one of these
 * @param onlyEqualities whether each inner value is used only as one side of an equality with the outer query
 * @param partners present if the subquery yields rows even for an outer row that none of its input matches, as the
 *     empty set of a ROLLUP does. It is that input, and how it is tied to the outer query
 */
record Correlation(
        List<Expr> conditions,
        List<Expr> innerValues,
        boolean onlyEqualities,
        @Nullable Selection partners) {
    static final Correlation NONE = new Correlation(List.of(), List.of(), true, null);

    /** The outer query's names as the subquery's WHERE sees them. */
    static Names allowing(Names outer) {
        return node -> {
            Expr found = outerColumn(outer, node);
            if (found != null && readsOuter(found)) {
                throw unsupported("a reference to a query more than one level out", node.span());
            }
            return found == null ? null : Columns.renumber(found, index -> ~index);
        };
    }

    /** The outer query's names as the rest of the subquery sees them. */
    static Names refusing(Names outer) {
        return node -> {
            if (outerColumn(outer, node) != null) {
                throw unsupported("a reference to the outer query in this part of a subquery", node.span());
            }
            return null;
        };
    }

    /** The names of a grouped query know whole expressions too, but in a subquery those are the subquery's own. */
    private static @Nullable Expr outerColumn(Names outer, Expression node) {
        return node instanceof Expression.Identifier || node instanceof Expression.Member ? outer.find(node) : null;
    }

    static MillraceException unsupported(String what, Span span) {
        return new MillraceException(span, what + " is not supported yet", "Write it as a join.");
    }

    static boolean readsOuter(Expr value) {
        return Columns.readBy(value).stream().anyMatch(index -> index < 0);
    }

    private static boolean readsInner(Expr value) {
        return Columns.readBy(value).stream().anyMatch(index -> index >= 0);
    }

    /** Takes conditions over the subquery's input and the outer query. */
    static Correlation of(List<Expr> conjuncts) {
        List<Expr> innerValues = new ArrayList<>();
        List<Expr> conditions = new ArrayList<>();
        boolean onlyEqualities = true;
        for (Expr conjunct : conjuncts) {
            if (Conditions.isEquality(conjunct)
                    && conjunct instanceof Expr.Call equality
                    && equality.arguments().stream().noneMatch(side -> readsInner(side) && readsOuter(side))) {
                List<Expr> sides = equality.arguments().stream()
                        .map(side -> readsInner(side) ? Columns.include(innerValues, side) : side)
                        .toList();
                conditions.add(new Expr.Call(equality.function(), sides, equality.type()));
            } else {
                onlyEqualities &= !readsInner(conjunct);
                conditions.add(
                        conjunct.replaceLeaves(leaf -> readsInner(leaf) ? Columns.include(innerValues, leaf) : leaf));
            }
        }
        return new Correlation(conditions, innerValues, onlyEqualities, null);
    }

    boolean isEmpty() {
        return conditions.isEmpty();
    }

    /** Grouping by the inner values gives each outer row its own group only if it meets one of them at most. */
    void requireEqualities(String subquery, Span span) {
        if (!onlyEqualities) {
            throw unsupported("tying " + subquery + " to the outer query by anything but equalities", span);
        }
    }

    /** This correlation after a step that moves the inner values. */
    Correlation map(UnaryOperator<Expr> step) {
        return new Correlation(conditions, innerValues.stream().map(step).toList(), onlyEqualities, partners);
    }

    /** This correlation of {@code input}, for an aggregate over it that has a result for no rows. */
    Correlation withTotalsOver(Rows input) {
        return new Correlation(
                conditions,
                innerValues,
                onlyEqualities,
                new Selection(input, List.of(), List.of(), List.of(), this, null));
    }

    /** The conditions over a join's columns, of which the outer query's come first. */
    List<Expr> joinConditions(int outerWidth) {
        return conditions.stream()
                .map(condition -> condition.replaceLeaves(leaf -> {
                    if (!(leaf instanceof Expr.Input input)) {
                        return leaf;
                    }
                    return input.index() < 0
                            ? new Expr.Input(~input.index(), input.type())
                            : Columns.shift(innerValues.get(input.index()), outerWidth);
                }))
                .toList();
    }
}
